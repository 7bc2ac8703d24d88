// Tiles of 32 x 8, loaded by one flat loop with clamped addresses. The weights are in shared memory.

constexpr int kCols = 32;
constexpr int kRows = 8;

__global__ void convolution(const float* in, const float* weights, float* out, int height,
                            int width, int radius) {
  __shared__ float tile[(kRows + 6) * (kCols + 6)];
  __shared__ float filter[49];
  const int side = 2 * radius + 1, stride = kCols + 2 * radius;
  const int top = blockIdx.y * kRows, left = blockIdx.x * kCols;
  if (threadIdx.x < side * side) filter[threadIdx.x] = weights[threadIdx.x];
  for (int i = threadIdx.x; i < (kRows + 2 * radius) * stride; i += blockDim.x) {
    const int row = top + i / stride - radius, col = left + i % stride - radius;
    const int near_row = min(max(row, 0), height - 1), near_col = min(max(col, 0), width - 1);
    tile[i] = in[near_row * width + near_col] * (row == near_row && col == near_col);
  }
  __syncthreads();
  const int y = threadIdx.x / kCols, x = threadIdx.x % kCols;
  float sum = 0.0f;
  for (int tap = 0; tap < side * side; ++tap) {
    sum += filter[tap] * tile[(y + tap / side) * stride + x + tap % side];
  }
  if (top + y < height && left + x < width) out[(top + y) * width + left + x] = sum;
}

extern "C" void launch_convolution(const float* in, const float* weights, float* out, int height,
                                   int width, int radius) {
  if (height == 0 || width == 0) return;
  const dim3 grid((width - 1) / kCols + 1, (height - 1) / kRows + 1);
  convolution<<<grid, kCols * kRows>>>(in, weights, out, height, width, radius);
}
