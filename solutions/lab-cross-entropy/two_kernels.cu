// A warp for each row finds the log-sum-exp. Then an elementwise kernel writes the gradient.
#include <cfloat>

__global__ void find_losses(const float* logits, const int* targets, float* losses,
                            float* normalisers, int rows, int cols) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  const float* x = logits + size_t(row) * cols;
  float top = -FLT_MAX, sum = 0.0f;
  for (int col = threadIdx.x; col < cols; col += 32) {
    const float value = x[col];
    if (value > top) {
      sum *= expf(top - value);
      top = value;
    }
    sum += expf(value - top);
  }
  float row_top = top;
  for (int bit = 1; bit < 32; bit *= 2) row_top = fmaxf(row_top, __shfl_xor_sync(~0u, row_top, bit));
  sum *= expf(top - row_top);
  for (int bit = 1; bit < 32; bit *= 2) sum += __shfl_xor_sync(~0u, sum, bit);
  if (threadIdx.x > 0) return;
  const float normaliser = row_top + logf(sum);
  normalisers[row] = normaliser;
  losses[row] = targets[row] < 0 ? 0.0f : normaliser - x[targets[row]];
}

__global__ void find_gradient(const float* logits, const int* targets, const float* normalisers,
                              float* gradient, int cols) {
  const int row = blockIdx.x, col = blockIdx.y * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  const size_t i = size_t(row) * cols + col;
  const int target = targets[row];
  gradient[i] = target < 0 ? 0.0f : expf(logits[i] - normalisers[row]) - (col == target);
}

extern "C" void launch_cross_entropy(const float* logits, const int* targets, float* losses,
                                     float* gradient, int rows, int cols) {
  float* normalisers = nullptr;
  if (rows == 0 || cudaMalloc(&normalisers, rows * sizeof(float)) != cudaSuccess) return;
  find_losses<<<(rows + 3) / 4, dim3(32, 4)>>>(logits, targets, losses, normalisers, rows, cols);
  const dim3 grid(rows, (cols + 255) / 256);
  find_gradient<<<grid, 256>>>(logits, targets, normalisers, gradient, cols);
  cudaFree(normalisers);
}
