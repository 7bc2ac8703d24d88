// Lesson 01: set every element of `out` to `value`.

constexpr int kBlockSize = 256;

// Every thread of the grid runs this function once, and fills one element.
__global__ void fill(float* out, float value, int n) {
  // TODO: this thread's position in the whole array, from blockIdx.x, blockDim.x and threadIdx.x.
  const int offset = threadIdx.x + kBlockSize * blockIdx.x;

  // The mask: the last block may have more threads than there are elements left.
  if (offset < n) {
    out[offset] = value;
  }
}

// Runs on the CPU. `out` points to n floats in the GPU's memory.
extern "C" void launch_fill(float* out, float value, int n) {
  if (n == 0) return;  // A grid of no blocks is an error.
  const int blocks = (n + kBlockSize - 1) / kBlockSize;
  fill<<<blocks, kBlockSize>>>(out, value, n);
}

// Starter 01-fill, version 1.
