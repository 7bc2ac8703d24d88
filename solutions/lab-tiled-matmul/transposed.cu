// Tiles of 32 in blocks of 32 x 4, so a thread has eight sums. The tile of `b` is kept transposed
// and padded, and the last step is shortened in place of being filled with zeros.

constexpr int kTile = 32;
constexpr int kBlockRows = 4;
constexpr int kSums = kTile / kBlockRows;

__global__ void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_rows[kTile][kTile];
  __shared__ float b_cols[kTile][kTile + 1];
  const int x = threadIdx.x;
  const int top = blockIdx.y * kTile;
  const int col = blockIdx.x * kTile + x;
  float sums[kSums] = {};
  for (int first = 0; first < k; first += kTile) {
    __syncthreads();
    for (int y = threadIdx.y; y < kTile; y += kBlockRows) {
      if (top + y < m && first + x < k) a_rows[y][x] = a[(top + y) * k + first + x];
      if (first + y < k && col < n) b_cols[x][y] = b[(first + y) * n + col];
    }
    __syncthreads();
    for (int depth = 0; depth < min(kTile, k - first); ++depth) {
      for (int i = 0; i < kSums; ++i) {
        sums[i] += a_rows[threadIdx.y * kSums + i][depth] * b_cols[x][depth];
      }
    }
  }
  for (int i = 0; i < kSums; ++i) {
    const int row = top + threadIdx.y * kSums + i;
    if (row < m && col < n) c[row * n + col] = sums[i];
  }
}

extern "C" void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m == 0 || n == 0) return;
  const dim3 grid((n - 1) / kTile + 1, (m - 1) / kTile + 1);
  matmul<<<grid, dim3(kTile, kBlockRows)>>>(a, b, c, m, n, k);
}
