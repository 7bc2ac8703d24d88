// Lesson 04: one kernel, many operators. out[i] = op(x[i], y[i]).
#include <cstdint>

constexpr int kThreads = 256;  // In each block.

__device__ float multiply(float x, float y) { return x * y; }
__device__ float sum_of_squares(float x, float y) { return x * x + y * y; }
__device__ float add_relu(float x, float y) { return fmaxf(x + y, 0.0f); }

// TODO: e^x / (1 + e^x) for any finite x, in float arithmetic. A tiny result must be accurate too.
__device__ float sigmoid(float x) { return /*[blank sigmoid]*/ ______ /*[end]*/; }
__device__ float silu(float x) { return x * sigmoid(x); }
__device__ float swiglu(float x, float y) { return silu(x) * y; }

// TODO: where y is positive, |x| divided by the square root of y. Elsewhere, zero.
__device__ float normalise(float x, float y) {
  return /*[blank normalise]*/ ______ /*[end]*/;
}

// TODO: x * sin(angle) + cos(angle). The angle may be thousands of radians.
__device__ float wave(float x, float angle) {
  return /*[blank wave]*/ ______ /*[end]*/;
}

// Right for a grid of any size, however small.
template <float op(float, float)>
__global__ void elementwise(const float* x, const float* y, float* out, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;

  // TODO: the distance to this thread's next element. The grid must do each exactly once.
  const int step = /*[blank step]*/ ______ /*[end]*/;

  // 64 bits, because the last step goes past n, and n may be the largest int.
  for (int64_t offset = first; /*[guard mask]*/ offset < n /*[end]*/; offset += step) {
    out[offset] = op(x[offset], y[offset]);
  }
}

// Launches one block for each kThreads elements, but at most max_blocks.
template <float op(float, float)>
void launch(const float* x, const float* y, float* out, int n, int max_blocks) {
  /*[guard empty]*/ if (n == 0) return; /*[end]*/
  const int blocks = min((n - 1) / kThreads + 1, max_blocks);
  elementwise<op><<<blocks, kThreads>>>(x, y, out, n);
}

enum Operator { kMultiply, kSumOfSquares, kAddRelu, kSwiglu, kNormalise, kWave };

// The choice is made once, on the host. Each line has its own compiled kernel.
extern "C" void launch_elementwise(Operator op, const float* x, const float* y, float* out, int n,
                                   int max_blocks) {
  if (op == kMultiply) launch<multiply>(x, y, out, n, max_blocks);
  if (op == kSumOfSquares) launch<sum_of_squares>(x, y, out, n, max_blocks);
  if (op == kAddRelu) launch<add_relu>(x, y, out, n, max_blocks);
  if (op == kSwiglu) launch<swiglu>(x, y, out, n, max_blocks);
  if (op == kNormalise) launch<normalise>(x, y, out, n, max_blocks);
  if (op == kWave) launch<wave>(x, y, out, n, max_blocks);
}
