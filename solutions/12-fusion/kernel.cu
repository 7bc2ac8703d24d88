// Lesson 12: five elementwise operators in one kernel.

constexpr int kThreads = 256;  // In each block.

__device__ int my_offset() { return blockIdx.x * blockDim.x + threadIdx.x; }
int blocks_for(int n) { return (n + kThreads - 1) / kThreads; }

// The five operators as PyTorch has them: one kernel for each.
// `if (declaration; condition)` declares a variable, and then tests the condition.
__global__ void scale(const float* a, float factor, float* out, int n) {
  if (const int offset = my_offset(); offset < n) out[offset] = a[offset] * factor;
}
__global__ void add(const float* a, const float* b, float* out, int n) {
  if (const int offset = my_offset(); offset < n) out[offset] = a[offset] + b[offset];
}
__global__ void relu(const float* a, float* out, int n) {
  if (const int offset = my_offset(); offset < n) out[offset] = fmaxf(a[offset], 0.0f);
}
__global__ void multiply(const float* a, const float* b, float* out, int n) {
  if (const int offset = my_offset(); offset < n) out[offset] = a[offset] * b[offset];
}
__global__ void cap(const float* a, float limit, float* out, int n) {
  if (const int offset = my_offset(); offset < n) out[offset] = fminf(a[offset], limit);
}

// This defines the chain.
extern "C" void launch_unfused(const float* x, const float* y, float gain, float* out, int n) {
  if (n == 0) return;
  scale<<<blocks_for(n), kThreads>>>(x, gain, out, n);
  add<<<blocks_for(n), kThreads>>>(out, y, out, n);
  relu<<<blocks_for(n), kThreads>>>(out, out, n);
  multiply<<<blocks_for(n), kThreads>>>(out, x, out, n);
  cap<<<blocks_for(n), kThreads>>>(out, 6.0f, out, n);
}

__device__ float chain(float x, float y, float gain) {
  // TODO: return the result of the five kernels for one element.
  /*[blank chain]*/ const float gate = fmaxf(x * gain + y, 0.0f);
  return fminf(gate * x, 6.0f); /*[end]*/
}

// Applies `chain` to every element. `out` may be the same array as `x`.
__global__ void fused(const float* x, const float* y, float gain, float* out, int n) {
  // TODO: the whole kernel.
  /*[blank fused]*/ const int offset = my_offset();
  if (offset < n) out[offset] = chain(x[offset], y[offset], gain); /*[end]*/
}

// A sixth operator is added: out[i] = chain(element i) - chain(element i - 1). Before
// element 0, use zero. Here `out` is an array of its own.
__global__ void fused_change(const float* x, const float* y, float gain, float* out, int n) {
  // TODO: the whole kernel.
  /*[blank change]*/ const int offset = my_offset();
  if (offset >= n) return;
  const float before = offset > 0 ? chain(x[offset - 1], y[offset - 1], gain) : 0.0f;
  out[offset] = chain(x[offset], y[offset], gain) - before; /*[end]*/
}

extern "C" void launch_fused(const float* x, const float* y, float gain, float* out, int n) {
  /*[guard empty]*/ if (n == 0) return; /*[end]*/
  // TODO: the launch.
  /*[blank launch]*/ fused<<<blocks_for(n), kThreads>>>(x, y, gain, out, n); /*[end]*/
}

extern "C" void launch_fused_change(const float* x, const float* y, float gain, float* out, int n) {
  if (n > 0) fused_change<<<blocks_for(n), kThreads>>>(x, y, gain, out, n);
}
