# What Triton scripts that use PyTorch need.
name: warpschool-triton-torch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - triton=3.6
  - pytorch-cpu
  - numpy
