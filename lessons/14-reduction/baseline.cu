#include <cub/device/device_reduce.cuh>

#include "library_workspace.cuh"

extern "C" void launch_sum(const float* x, float* out, int n) {
  static library::Workspace<char> workspace;
  size_t bytes = 0;
  cub::DeviceReduce::Sum(nullptr, bytes, x, out, n);
  cub::DeviceReduce::Sum(workspace.reserve(bytes), bytes, x, out, n);
}
