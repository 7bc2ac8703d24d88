#include <cub/device/device_histogram.cuh>

#include "library_workspace.cuh"

extern "C" void launch_histogram(const uint8_t* x, unsigned* bins, int n) {
  constexpr int kBins = 256;
  static library::Workspace<char> workspace;
  size_t bytes = 0;
  cub::DeviceHistogram::HistogramEven(nullptr, bytes, x, bins, kBins + 1, 0, kBins, n);
  cub::DeviceHistogram::HistogramEven(workspace.reserve(bytes), bytes, x, bins, kBins + 1, 0, kBins,
                                      n);
}
