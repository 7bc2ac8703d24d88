// What the test kernels have in common. checks_test.cc reads their comments:
//   "// run G B"   before a kernel launches it on fresh buffers; "// then G B" on the same buffers.
//                  "shared=N" and "cooperative" may follow.
//   "// error: KIND" and "// warning: KIND" mark every line that must be reported.
#pragma once

#include <cassert>

constexpr int kSize = 1024;
constexpr unsigned kFull = 0xffffffffu;

// Each buffer has kSize ints: `in` holds value(i), `zeros` is cleared and `out` is undefined.
#define KERNEL(name) extern "C" __global__ void name(const int* in, int* zeros, int* out)

#define TID static_cast<int>(threadIdx.x)
#define GID static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x)

__host__ __device__ constexpr int value(int i) { return i * 37 % 101; }

// Of the first `count` values.
__host__ __device__ constexpr int total(int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += value(i);
  return sum;
}
