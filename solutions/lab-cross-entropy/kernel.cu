// Lab: the cross-entropy loss and its gradient. One block owns one row, and reads it twice.
#include "reduce.cuh"

constexpr int kThreads = 512;
constexpr int kIgnored = -1;

// All that a softmax needs to know about some logits of a row.
struct Summary {
  float max;  // The largest of them.
  float sum;  // Of exp(logit - max).
};

__device__ Summary merge(Summary a, Summary b) {
  const float max = fmaxf(a.max, b.max);
  if (max == -INFINITY) return {max, 0.0f};  // Infinity minus infinity would be NaN.
  return {max, a.sum * __expf(a.max - max) + b.sum * __expf(b.max - max)};
}

// __restrict__ lets the second loop load several logits before it stores the first result.
__global__ void cross_entropy(const float* __restrict__ logits, const int* targets, float* losses,
                              float* __restrict__ gradient, int cols) {
  const float* row_logits = logits + size_t{blockIdx.x} * cols;
  float* row_gradient = gradient + size_t{blockIdx.x} * cols;
  const int target = targets[blockIdx.x];

  // The whole block takes the same path, so no thread is missing from a barrier below.
  if (target == kIgnored) {
    for (int col = threadIdx.x; col < cols; col += kThreads) row_gradient[col] = 0.0f;
    if (threadIdx.x == 0) losses[blockIdx.x] = 0.0f;
    return;
  }

  Summary mine = {-INFINITY, 0.0f};
#pragma unroll 8
  for (int col = threadIdx.x; col < cols; col += kThreads) {
    mine = merge(mine, {row_logits[col], 1.0f});
  }
  const Summary row = reduce::across_block<kThreads>(mine, merge);

  // This is -log(p) with no exponential of the target, which could round to zero.
  if (threadIdx.x == 0) losses[blockIdx.x] = logf(row.sum) + (row.max - row_logits[target]);

  const float scale = 1.0f / row.sum;
#pragma unroll 8
  for (int col = threadIdx.x; col < cols; col += kThreads) {
    const float probability = __expf(row_logits[col] - row.max) * scale;
    row_gradient[col] = col == target ? probability - 1.0f : probability;
  }
}

// `logits` and `gradient` are rows x cols. A target of -1 means that its row is ignored.
extern "C" void launch_cross_entropy(const float* logits, const int* targets, float* losses,
                                     float* gradient, int rows, int cols) {
  if (rows > 0) cross_entropy<<<rows, kThreads>>>(logits, targets, losses, gradient, cols);
}
