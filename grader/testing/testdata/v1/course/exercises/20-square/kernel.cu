// Square: out[i] = x[i] * x[i].

constexpr int kBlockSize = 256;

__global__ void square(const float* x, float* out, int n) {
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;
  if (offset < n) {
    // TODO: the square of this thread's element.
    out[offset] = __fmul_rn(x[offset], x[offset]);
  }
}

extern "C" void launch_square(const float* x, float* out, int n) {
  if (n == 0) return;

  // TODO: the fewest blocks that cover n elements.
  const int blocks = (n - 1) / kBlockSize + 1;
  square<<<blocks, kBlockSize>>>(x, out, n);
}

// Starter 20-square, version 1.
