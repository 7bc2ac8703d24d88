// A grid that is sized for the GPU, bins for each warp, and loads of four bytes.
#include <cstdint>

constexpr int kWarps = 4;

__global__ void clear(unsigned* bins) { bins[threadIdx.x] = 0; }

__global__ void histogram(const uint8_t* x, unsigned* bins, int n, int words) {
  __shared__ unsigned warp_bins[kWarps][256];
  unsigned* mine = warp_bins[threadIdx.x / 32];
  for (int bin = threadIdx.x % 32; bin < 256; bin += 32) mine[bin] = 0;
  __syncwarp();
  const int first = blockIdx.x * blockDim.x + threadIdx.x, step = gridDim.x * blockDim.x;
  for (int i = first; i < words; i += step) {
    const unsigned word = reinterpret_cast<const unsigned*>(x)[i];
    for (int shift = 0; shift < 32; shift += 8) atomicAdd(&mine[word >> shift & 255], 1);
  }
  for (int i = 4 * words + first; i < n; i += step) atomicAdd(&mine[x[i]], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x) {
    unsigned count = 0;
    for (int warp = 0; warp < kWarps; ++warp) count += warp_bins[warp][bin];
    atomicAdd(&bins[bin], count);
  }
}

extern "C" void launch_histogram(const uint8_t* x, unsigned* bins, int n) {
  int multiprocessors = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  const int words = reinterpret_cast<uintptr_t>(x) % 4 == 0 ? n / 4 : 0;
  clear<<<1, 256>>>(bins);
  histogram<<<8 * multiprocessors, 32 * kWarps>>>(x, bins, n, words);
}
