// Each thread loads all its pixels and all the weights from global memory.

__global__ void convolution(const float* in, const float* weights, float* out, int height,
                            int width, int radius) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= height || col >= width) return;
  float sum = 0.0f;
  for (int y = row - radius; y <= row + radius; ++y) {
    for (int x = col - radius; x <= col + radius; ++x, ++weights) {
      if (y >= 0 && y < height && x >= 0 && x < width) sum += *weights * in[y * width + x];
    }
  }
  out[row * width + col] = sum;
}

extern "C" void launch_convolution(const float* in, const float* weights, float* out, int height,
                                   int width, int radius) {
  const dim3 grid(width / 32 + 1, height / 8 + 1);
  convolution<<<grid, dim3(32, 8)>>>(in, weights, out, height, width, radius);
}
