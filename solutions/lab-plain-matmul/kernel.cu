// Lab: plain matrix multiplication. Each thread computes one element of `c`.

constexpr int kTileCols = 32;  // One warp, so a warp stays within one row of `c`.
constexpr int kTileRows = 8;

__global__ void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m || col >= n) return;

  // In each step a warp reads one element of `a`, and 32 neighbouring elements of `b`.
  float sum = 0.0f;
  for (int depth = 0; depth < k; ++depth) sum += a[row * k + depth] * b[depth * n + col];
  c[row * n + col] = sum;
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

// c = a b, where `a` is m x k, `b` is k x n and `c` is m x n. All are row-major.
extern "C" void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m == 0 || n == 0) return;  // With k = 0 there are still zeros to write.
  const dim3 block(kTileCols, kTileRows);
  const dim3 grid(divide_up(n, kTileCols), divide_up(m, kTileRows));
  matmul<<<grid, block>>>(a, b, c, m, n, k);
}
