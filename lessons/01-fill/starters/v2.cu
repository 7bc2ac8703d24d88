// Lesson 01: set every element of `out` to `value`.

constexpr int kThreads = 256;  // In each block.

// Every thread of the grid runs this function once, and fills one element.
__global__ void fill(float* out, float value, int n) {
  // TODO: the offset of this thread's element, from blockIdx.x, blockDim.x and threadIdx.x.
  const int offset = /*[blank offset]*/ ______ /*[end]*/;

  // The mask: the last block may have more threads than there are elements left.
  /*[guard mask]*/ if (offset < n) /*[end]*/ {
    out[offset] = value;
  }
}

// Runs on the CPU. `out` points to n floats in the GPU's memory.
extern "C" void launch_fill(float* out, float value, int n) {
  /*[guard empty]*/ if (n == 0) return; /*[end]*/  // A grid of no blocks is an error.
  const int blocks = (n + kThreads - 1) / kThreads;
  fill<<<blocks, kThreads>>>(out, value, n);
}
