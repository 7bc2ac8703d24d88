// Right and tiled, with x on the rows: the global loads are scattered, and the banks conflict.

#define TILE 16

__global__ void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
  const int i = threadIdx.x, j = threadIdx.y;
  const int row = blockIdx.x * TILE + i, col = blockIdx.y * TILE + j;
  float sum = 0.0f;
  for (int first = 0; first < k; first += TILE) {
    a_tile[i][j] = row < m && first + j < k ? a[row * k + first + j] : 0.0f;
    b_tile[i][j] = first + i < k && col < n ? b[(first + i) * n + col] : 0.0f;
    __syncthreads();
    for (int depth = 0; depth < TILE; ++depth) sum += a_tile[i][depth] * b_tile[depth][j];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

extern "C" void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m == 0 || n == 0) return;
  matmul<<<dim3((m - 1) / TILE + 1, (n - 1) / TILE + 1), dim3(TILE, TILE)>>>(a, b, c, m, n, k);
}
