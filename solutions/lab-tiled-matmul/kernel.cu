// Lab: tiled matrix multiplication. A block computes one tile of `c`, and a thread one element.

constexpr int kTile = 16;

// An element outside the matrix counts as zero, which adds nothing to any sum.
__device__ float element_or_zero(const float* matrix, int rows, int cols, int row, int col) {
  return row < rows && col < cols ? matrix[row * cols + col] : 0.0f;
}

__global__ void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  // No warp reads down a column, so the tiles need no padding.
  __shared__ float a_tile[kTile][kTile];
  __shared__ float b_tile[kTile][kTile];

  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * kTile + y;
  const int col = blockIdx.x * kTile + x;

  // A thread whose element is outside `c` stays, because the others need what it loads.
  float sum = 0.0f;
  for (int first = 0; first < k; first += kTile) {
    a_tile[y][x] = element_or_zero(a, m, k, row, first + x);
    b_tile[y][x] = element_or_zero(b, k, n, first + y, col);
    __syncthreads();  // No thread reads a tile before it is complete.

#pragma unroll
    for (int depth = 0; depth < kTile; ++depth) sum += a_tile[y][depth] * b_tile[depth][x];
    __syncthreads();  // No thread overwrites a tile that another is still reading.
  }

  if (row < m && col < n) c[row * n + col] = sum;
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

// c = a b, where `a` is m x k, `b` is k x n and `c` is m x n. All are row-major.
extern "C" void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m == 0 || n == 0) return;  // With k = 0 there are still zeros to write.
  const dim3 grid(divide_up(n, kTile), divide_up(m, kTile));
  matmul<<<grid, dim3(kTile, kTile)>>>(a, b, c, m, n, k);
}
