// Square: out[i] = x[i] * x[i].

constexpr int kBlockSize = 256;

__global__ void square(const float* x, float* out, int n) {
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;
  /*[guard mask]*/ if (offset < n) /*[end]*/ {
    // TODO: the square of this thread's element.
    out[offset] = /*[blank value]*/ x[offset] * x[offset] /*[end]*/;
  }
}

extern "C" void launch_square(const float* x, float* out, int n) {
  /*[guard empty]*/ if (n == 0) return; /*[end]*/

  // TODO: the fewest blocks that cover n elements.
  const int blocks = /*[blank blocks]*/ (n + kBlockSize - 1) / kBlockSize /*[end]*/;
  square<<<blocks, kBlockSize>>>(x, out, n);
}
