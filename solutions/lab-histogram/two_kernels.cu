// No global atomic: each block stores its bins, and a second kernel adds them up.
#include <cstdint>

#define BLOCKS 64

__device__ unsigned partial[BLOCKS][256];

__global__ void count(const uint8_t* x, int n) {
  __shared__ unsigned counts[256];
  if (threadIdx.x < 256) counts[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += BLOCKS * blockDim.x) {
    atomicAdd(&counts[x[i]], 1);
  }
  __syncthreads();
  if (threadIdx.x < 256) partial[blockIdx.x][threadIdx.x] = counts[threadIdx.x];
}

__global__ void add_up(unsigned* bins) {
  unsigned total = 0;
  for (int block = 0; block < BLOCKS; ++block) total += partial[block][threadIdx.x];
  bins[threadIdx.x] = total;
}

extern "C" void launch_histogram(const uint8_t* x, unsigned* bins, int n) {
  count<<<BLOCKS, 512>>>(x, n);
  add_up<<<1, 256>>>(bins);
}
