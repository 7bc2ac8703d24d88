# What ./grade installs on a machine with no working nvcc, or where it has no root.
name: warpschool
channels:
  - conda-forge
  - nodefaults
dependencies:
  # CUDA 12 runs on older drivers than 13 does.
  - cuda-version=12.9
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cuobjdump
  - cuda-nvdisasm
  - gxx=14
  - binutils
  - cmake
  - ninja
  - fmt
  - tomlplusplus
  - nlohmann_json
  - cxxopts
  - nettle
  - libseccomp
  - cmark-gfm
  - libarchive
  # For ./grade selftest.
  - catch2
  - benchmark
  - git
  - python
