// Square blocks. Each thread computes four rows of one column, and loads `b` once for all four.

#define SIDE 16
#define ROWS 4

__global__ void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const int first_row = (blockIdx.y * SIDE + threadIdx.y) * ROWS;
  const int col = blockIdx.x * SIDE + threadIdx.x;
  if (col >= n) return;
  float sums[ROWS] = {};
  for (int depth = 0; depth < k; ++depth) {
    const float from_b = b[depth * n + col];
    for (int i = 0; i < ROWS; ++i) {
      if (first_row + i < m) sums[i] += a[(first_row + i) * k + depth] * from_b;
    }
  }
  for (int i = 0; i < ROWS; ++i) {
    if (first_row + i < m) c[(first_row + i) * n + col] = sums[i];
  }
}

extern "C" void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m == 0 || n == 0) return;
  const dim3 grid((n - 1) / SIDE + 1, (m - 1) / (SIDE * ROWS) + 1);
  matmul<<<grid, dim3(SIDE, SIDE)>>>(a, b, c, m, n, k);
}
