// One loop for the maximum, one for the sum and one for the gradient: three reads.
#include "reduce.cuh"

constexpr int kThreads = 128;

__global__ void cross_entropy(const float* logits, const int* targets, float* losses,
                              float* gradient, int cols) {
  const float* x = logits + size_t{blockIdx.x} * cols;
  const int target = targets[blockIdx.x];
  float top = -INFINITY, sum = 0.0f;
  for (int col = threadIdx.x; col < cols; col += kThreads) top = fmaxf(top, x[col]);
  top = reduce::across_block<kThreads>(top, [](float a, float b) { return fmaxf(a, b); });
  for (int col = threadIdx.x; col < cols; col += kThreads) sum += expf(x[col] - top);
  sum = reduce::across_block<kThreads>(sum, [](float a, float b) { return a + b; });
  if (threadIdx.x == 0) losses[blockIdx.x] = target < 0 ? 0.0f : logf(sum) + top - x[target];
  for (int col = threadIdx.x; col < cols; col += kThreads) {
    const float slope = expf(x[col] - top) / sum - (col == target);
    gradient[size_t{blockIdx.x} * cols + col] = target < 0 ? 0.0f : slope;
  }
}

extern "C" void launch_cross_entropy(const float* logits, const int* targets, float* losses,
                                     float* gradient, int rows, int cols) {
  if (rows > 0) cross_entropy<<<rows, kThreads>>>(logits, targets, losses, gradient, cols);
}
