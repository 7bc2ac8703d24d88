// Lesson 09: out[i] = x[i] + y[i], sixteen bytes at a time. `out` overlaps neither input.
#include <cstdint>

constexpr int kThreads = 256;
constexpr int kWidth = 4;  // Floats in one 16-byte access.

// Lesson 02's kernel, which works wherever the arrays start.
__global__ void add_scalar(const float* __restrict__ x, const float* __restrict__ y,
                           float* __restrict__ out, int n) {
  const int offset = blockIdx.x * kThreads + threadIdx.x;
  if (offset < n) {
    out[offset] = x[offset] + y[offset];
  }
}

// Each thread owns the kWidth elements from `first` on, or as many of them as exist.
__global__ void add_wide(const float* __restrict__ x, const float* __restrict__ y,
                         float* __restrict__ out, int n) {
  const int first = (blockIdx.x * kThreads + threadIdx.x) * kWidth;

  // TODO: whether this thread may use 16-byte accesses.
  const bool whole = ______;

  if (whole) {
    // TODO: the wide path, with one 16-byte access to each array.
    ______
  } else {
    // TODO: the tail. Every other thread comes here.
    ______
  }
}

// An address as an integer, so that `%` works on it.
uintptr_t address_of(const float* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

int cdiv(int n, int divisor) { return (n + divisor - 1) / divisor; }

// Each pointer is to n floats, and may point anywhere inside a larger array.
extern "C" void launch_add(const float* x, const float* y, float* out, int n) {
  if (n == 0) return;

  // TODO: true whenever add_wide is safe for these pointers, and only then.
  const bool aligned = ______;

  if (aligned) {
    add_wide<<<cdiv(n, kThreads * kWidth), kThreads>>>(x, y, out, n);
  } else {
    add_scalar<<<cdiv(n, kThreads), kThreads>>>(x, y, out, n);
  }
}

// Starter 09-ptx, version 1.
