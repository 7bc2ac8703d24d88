// Each thread keeps one number, the log-sum-exp of its logits, and a tree in shared memory joins
// them. The gradient's target is corrected after a barrier. A fixed grid loops over the rows.

#define THREADS 256

__device__ float log_add(float a, float b) {
  const float top = fmaxf(a, b);
  return top == -INFINITY ? top : top + log1pf(__expf(fminf(a, b) - top));
}

__global__ void cross_entropy(const float* logits, const int* targets, float* losses,
                              float* gradient, int rows, int cols) {
  __shared__ float parts[THREADS];
  for (size_t row = blockIdx.x; row < rows; row += gridDim.x) {
    const float* x = logits + row * cols;
    const int target = targets[row];
    float mine = -INFINITY;
    for (int col = threadIdx.x; col < cols; col += THREADS) mine = log_add(mine, x[col]);
    parts[threadIdx.x] = mine;
    for (int half = THREADS / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half) parts[threadIdx.x] = mine = log_add(mine, parts[threadIdx.x + half]);
    }
    __syncthreads();
    for (int col = threadIdx.x; col < cols; col += THREADS) {
      gradient[row * cols + col] = target < 0 ? 0.0f : __expf(x[col] - parts[0]);
    }
    __syncthreads();
    if (threadIdx.x == 0) {
      losses[row] = target < 0 ? 0.0f : mine - x[target];
      if (target >= 0) gradient[row * cols + target] -= 1.0f;
    }
  }
}

extern "C" void launch_cross_entropy(const float* logits, const int* targets, float* losses,
                                     float* gradient, int rows, int cols) {
  cross_entropy<<<128, THREADS>>>(logits, targets, losses, gradient, rows, cols);
}
