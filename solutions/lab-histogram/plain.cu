// One global atomic for each byte.
#include <cstdint>

__global__ void histogram(const uint8_t* x, unsigned* bins, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&bins[x[i]], 1);
  }
}

extern "C" void launch_histogram(const uint8_t* x, unsigned* bins, int n) {
  cudaMemset(bins, 0, 256 * sizeof(unsigned));
  histogram<<<n / 1024 + 1, 256>>>(x, bins, n);
}
