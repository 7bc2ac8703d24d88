// The steps use two pairs of tiles in turn, so one barrier for each step is enough. The block is
// flat, and the inner loop is not unrolled.

constexpr int kTile = 16;

__global__ void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float tiles[2][2][kTile * kTile];
  const int x = threadIdx.x % kTile, y = threadIdx.x / kTile;
  const int row = blockIdx.y * kTile + y, col = blockIdx.x * kTile + x;
  float sum = 0.0f;
  for (int step = 0; step * kTile < k; ++step) {
    float* a_tile = tiles[step % 2][0];
    float* b_tile = tiles[step % 2][1];
    const int a_col = step * kTile + x, b_row = step * kTile + y;
    a_tile[threadIdx.x] = row < m && a_col < k ? a[row * k + a_col] : 0.0f;
    b_tile[threadIdx.x] = b_row < k && col < n ? b[b_row * n + col] : 0.0f;
    __syncthreads();
#pragma unroll 1
    for (int i = 0; i < kTile; ++i) sum += a_tile[y * kTile + i] * b_tile[i * kTile + x];
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

extern "C" void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m == 0 || n == 0) return;
  matmul<<<dim3((n - 1) / kTile + 1, (m - 1) / kTile + 1), kTile * kTile>>>(a, b, c, m, n, k);
}
