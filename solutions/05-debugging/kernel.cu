// Lesson 05: three kernels and a host function. Each passed a test, and each has a bug.
#include <cassert>
#include <cstdio>

constexpr int kThreads = 256;  // In each block.
/*[guard warps]*/ static_assert(kThreads % 32 == 0, "a block must be whole warps"); /*[end]*/

// out[i] = x[i + 1] - x[i]. The last element has no next one, and gets 0.
__global__ void difference(const float* x, float* out, int n) {
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;
  /*[guard difference_mask]*/ if (offset >= n) return; /*[end]*/
  const bool has_next = offset + 1 < n;

  // REPAIR: the statement below.
  /*[repair difference]*/ out[offset] = has_next ? x[offset + 1] - x[offset] : 0.0f; /*[end]*/
}

// `x` holds n values for day 0, then n for day 1, and so on. out[i] = their sum at i.
__global__ void total(const float* x, float* out, int n, int days) {
  /*[guard days]*/ assert(days > 0); /*[end]*/
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;
  /*[guard total_mask]*/ if (offset >= n) return; /*[end]*/

  // REPAIR: the rest of this kernel.
  /*[repair total]*/ float sum = 0.0f;
  for (int day = 0; day < days; ++day) sum += x[day * n + offset];
  out[offset] = sum; /*[end]*/
}

// Adds the number of negative elements to `*count`, which the caller has set.
__global__ void count_negative(const float* x, int* count, int n) {
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;
  /*[guard count_mask]*/ if (offset >= n) return; /*[end]*/

  // REPAIR: the statement below.
  /*[repair count]*/ if (x[offset] < 0.0f) atomicAdd(count, 1); /*[end]*/
}

int blocks_for(int n, int block_size) { return (n + block_size - 1) / block_size; }

// Waits for the kernel. Returns cudaSuccess only if it was launched and also ran to its end.
extern "C" cudaError_t checked_difference(const float* x, float* out, int n, int block_size) {
  if (n == 0) return cudaSuccess;
  difference<<<blocks_for(n, block_size), block_size>>>(x, out, n);

  // REPAIR: the rest of this function.
  /*[repair status]*/ const cudaError_t launched = cudaGetLastError();
  return launched != cudaSuccess ? launched : cudaDeviceSynchronize(); /*[end]*/
}

extern "C" void launch_total(const float* x, float* out, int n, int days) {
  if (n > 0) total<<<blocks_for(n, kThreads), kThreads>>>(x, out, n, days);
}

extern "C" void launch_count_negative(const float* x, int* count, int n) {
  if (n > 0) count_negative<<<blocks_for(n, kThreads), kThreads>>>(x, count, n);
}
