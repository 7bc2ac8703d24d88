// Lab: a histogram of bytes. Each block counts one tile into its own bins, in shared memory.
#include <cstdint>

constexpr int kBins = 256;
constexpr int kThreads = kBins;  // Each thread clears one bin, and later adds it to the result.
constexpr int kTile = 16384;     // Far more bytes than bins, so that those two steps cost little.

__global__ void histogram(const uint8_t* x, unsigned* bins, int n) {
  __shared__ unsigned block_bins[kBins];
  block_bins[threadIdx.x] = 0;
  __syncthreads();  // No thread counts into a bin before it is cleared.

  const int first = blockIdx.x * kTile;
  const int end = min(first + kTile, n);
#pragma unroll 8
  for (int i = first + threadIdx.x; i < end; i += kThreads) atomicAdd(&block_bins[x[i]], 1);
  __syncthreads();  // No bin is read while another warp is still counting.

  const unsigned count = block_bins[threadIdx.x];
  if (count > 0) atomicAdd(&bins[threadIdx.x], count);
}

// Sets each of the 256 `bins` to the number of bytes of `x` that have its value.
extern "C" void launch_histogram(const uint8_t* x, unsigned* bins, int n) {
  cudaMemsetAsync(bins, 0, kBins * sizeof(unsigned));
  if (n > 0) histogram<<<(n + kTile - 1) / kTile, kThreads>>>(x, bins, n);
}
