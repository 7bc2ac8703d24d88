// The same number of loads and stores, ever further apart. Needs a GPU with 4 GB of memory.
#include "stopwatch.cuh"

__global__ void negate(float* x, size_t stride) {
  const size_t offset = (blockIdx.x * blockDim.x + threadIdx.x) * stride;
  x[offset] = -x[offset];
}

int main() {
  constexpr int kThreads = 256;
  constexpr int kElements = 1 << 23;
  constexpr size_t kWidestStride = 100;
  const DeviceArray x(kElements * kWidestStride);
  Stopwatch stopwatch;
  for (const size_t stride : std::vector<size_t>{1, 2, 4, 8, kWidestStride}) {
    const float milliseconds =
        stopwatch.median([&] { negate<<<kElements / kThreads, kThreads>>>(x.data(), stride); });
    std::printf("stride %3zu: %5.0f microseconds\n", stride, 1000 * milliseconds);
  }
}
