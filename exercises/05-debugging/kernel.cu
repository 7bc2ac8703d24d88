// Lesson 05: three kernels and a host function. Each passed a test, and each has a bug.
#include <cassert>
#include <cstdio>

constexpr int kThreads = 256;  // In each block.
static_assert(kThreads % 32 == 0, "a block must be whole warps");

// out[i] = x[i + 1] - x[i]. The last element has no next one, and gets 0.
__global__ void difference(const float* x, float* out, int n) {
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;
  if (offset >= n) return;
  const bool has_next = offset + 1 < n;

  // REPAIR: the statement below.
  out[offset] = (x[offset + 1] - x[offset]) * has_next;
}

// `x` holds n values for day 0, then n for day 1, and so on. out[i] = their sum at i.
__global__ void total(const float* x, float* out, int n, int days) {
  assert(days > 0);
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;
  if (offset >= n) return;

  // REPAIR: the rest of this kernel.
  for (int day = 0; day < days; ++day) out[offset] += x[day * n + offset];
}

// Adds the number of negative elements to `*count`, which the caller has set.
__global__ void count_negative(const float* x, int* count, int n) {
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;
  if (offset >= n) return;

  // REPAIR: the statement below.
  if (x[offset] < 0.0f) *count += 1;
}

int blocks_for(int n, int block_size) { return (n + block_size - 1) / block_size; }

// Waits for the kernel. Returns cudaSuccess only if it was launched and also ran to its end.
extern "C" cudaError_t checked_difference(const float* x, float* out, int n, int block_size) {
  if (n == 0) return cudaSuccess;
  difference<<<blocks_for(n, block_size), block_size>>>(x, out, n);

  // REPAIR: the rest of this function.
  return cudaDeviceSynchronize();
}

extern "C" void launch_total(const float* x, float* out, int n, int days) {
  if (n > 0) total<<<blocks_for(n, kThreads), kThreads>>>(x, out, n, days);
}

extern "C" void launch_count_negative(const float* x, int* count, int n) {
  if (n > 0) count_negative<<<blocks_for(n, kThreads), kThreads>>>(x, count, n);
}

// Starter 05-debugging, version 2.
