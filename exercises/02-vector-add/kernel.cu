// Lesson 02: out[i] = x[i] + y[i].

constexpr int kThreads = 1024;  // In each block.

__global__ void add(const float* x, const float* y, float* out, int n) {
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;

  // TODO: true for exactly those threads that have an element.
  const bool mask = ______;

  // TODO: load this thread's two inputs and add them. Every thread runs this line, masked or not.
  const float sum = ______;

  if (mask) {
    out[offset] = sum;
  }
}

// Runs on the CPU. All three pointers are to n floats in the GPU's memory.
extern "C" void launch_add(const float* x, const float* y, float* out, int n) {
  if (n == 0) return;

  // TODO: the fewest blocks of kThreads threads that cover n elements.
  const int blocks = ______;

  add<<<blocks, kThreads>>>(x, y, out, n);
}

// Starter 02-vector-add, version 2.
