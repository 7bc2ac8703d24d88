// Lesson 09: out[i] = x[i] + y[i], sixteen bytes at a time. `out` overlaps neither input.
#include <cstdint>

constexpr int kThreads = 256;
constexpr int kWidth = 4;  // Floats in one 16-byte access.

// Lesson 02's kernel, which works wherever the arrays start.
__global__ void add_scalar(const float* __restrict__ x, const float* __restrict__ y,
                           float* __restrict__ out, int n) {
  const int offset = blockIdx.x * kThreads + threadIdx.x;
  /*[guard mask]*/ if (offset < n) /*[end]*/ {
    out[offset] = x[offset] + y[offset];
  }
}

// Each thread owns the kWidth elements from `first` on, or as many of them as exist.
__global__ void add_wide(const float* __restrict__ x, const float* __restrict__ y,
                         float* __restrict__ out, int n) {
  const int first = (blockIdx.x * kThreads + threadIdx.x) * kWidth;

  // TODO: whether this thread may use 16-byte accesses.
  const bool whole = /*[blank whole]*/ first + kWidth <= n /*[end]*/;

  if (whole) {
    // TODO: the wide path, with one 16-byte access to each array.
    /*[blank body]*/ const float4 a = *reinterpret_cast<const float4*>(x + first);
    const float4 b = *reinterpret_cast<const float4*>(y + first);
    *reinterpret_cast<float4*>(out + first) = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; /*[end]*/
  } else {
    // TODO: the tail. Every other thread comes here.
    /*[blank tail]*/
#pragma unroll 1  // Do not unroll: there are at most three iterations, in one thread.
    for (int offset = first; offset < n; ++offset) out[offset] = x[offset] + y[offset]; /*[end]*/
  }
}

// An address as an integer, so that `%` works on it.
uintptr_t address_of(const float* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

int cdiv(int n, int divisor) { return (n + divisor - 1) / divisor; }

// Each pointer is to n floats, and may point anywhere inside a larger array.
extern "C" void launch_add(const float* x, const float* y, float* out, int n) {
  /*[guard empty]*/ if (n == 0) return; /*[end]*/

  // TODO: true whenever add_wide is safe for these pointers, and only then.
  const bool aligned = /*[blank aligned]*/ (address_of(x) | address_of(y) | address_of(out)) % 16 == 0 /*[end]*/;

  if (aligned) {
    add_wide<<<cdiv(n, kThreads * kWidth), kThreads>>>(x, y, out, n);
  } else {
    add_scalar<<<cdiv(n, kThreads), kThreads>>>(x, y, out, n);
  }
}
