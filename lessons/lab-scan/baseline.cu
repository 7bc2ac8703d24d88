#include <cub/device/device_scan.cuh>

#include "library_workspace.cuh"

extern "C" void launch_scan(const int* x, int* out, int*, int n) {
  static library::Workspace<char> workspace;
  size_t bytes = 0;
  cub::DeviceScan::InclusiveSum(nullptr, bytes, x, out, n);
  cub::DeviceScan::InclusiveSum(workspace.reserve(bytes), bytes, x, out, n);
}
