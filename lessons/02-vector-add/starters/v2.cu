// Lesson 02: out[i] = x[i] + y[i].

constexpr int kThreads = 1024;  // In each block.

__global__ void add(const float* x, const float* y, float* out, int n) {
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;

  // TODO: true for exactly those threads that have an element.
  const bool mask = /*[blank mask]*/ ______ /*[end]*/;

  // TODO: load this thread's two inputs and add them. Every thread runs this line, masked or not.
  const float sum = /*[blank sum]*/ ______ /*[end]*/;

  /*[guard store]*/ if (mask) /*[end]*/ {
    out[offset] = sum;
  }
}

// Runs on the CPU. All three pointers are to n floats in the GPU's memory.
extern "C" void launch_add(const float* x, const float* y, float* out, int n) {
  /*[guard empty]*/ if (n == 0) return; /*[end]*/

  // TODO: the fewest blocks of kThreads threads that cover n elements.
  const int blocks = /*[blank blocks]*/ ______ /*[end]*/;

  add<<<blocks, kThreads>>>(x, y, out, n);
}
