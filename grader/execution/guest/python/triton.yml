# What Triton exercises need.
name: warpschool-triton
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - triton=3.6
