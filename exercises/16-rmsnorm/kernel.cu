// Lesson 16: RMSNorm of each row, in half precision. One block owns one row, of at most 24000
// elements: it must fit in the 48 KiB of shared memory that a block may have by default.
#include <cuda_fp16.h>

#include "reduce.cuh"

constexpr int kThreads = 256;

__global__ void rmsnorm(const __half* x, const __half* weight, __half* out, int cols, float eps) {
  extern __shared__ __half kept[];  // The launch gives its size.
  const __half* x_row = x + size_t{blockIdx.x} * cols;
  __half* out_row = out + size_t{blockIdx.x} * cols;

  float squares = 0.0f;
#pragma unroll 8
  for (int col = threadIdx.x; col < cols; col += kThreads) {
    // TODO: keep this element for the second loop, and add its square to `squares`.
    ______
  }

  // TODO: define `scale`: the float by which every element of the row is multiplied.
  ______

#pragma unroll 8
  for (int col = threadIdx.x; col < cols; col += kThreads) {
    // TODO: this element's result, as a float.
    const float result = ______;
    out_row[col] = __float2half(result);
  }
}

extern "C" void launch_rmsnorm(const __half* x, const __half* weight, __half* out, int rows,
                               int cols, float eps) {
  if (rows == 0 || cols == 0) return;
  // TODO: the size of `kept`.
  const size_t shared_size = ______;
  rmsnorm<<<rows, kThreads, shared_size>>>(x, weight, out, cols, eps);
}

// Starter 16-rmsnorm, version 1.
