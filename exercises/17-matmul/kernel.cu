// Lesson 17: c = a b, where a is m x k, b is k x n and c is m x n, all row-major.

constexpr int kTile = 64;         // The side of a block's output tile.
constexpr int kRegisterTile = 4;  // The side of a thread's register tile.
constexpr int kDepth = 16;        // The number of depths in one step.
constexpr int kThreadsAcross = kTile / kRegisterTile;
constexpr int kThreads = kThreadsAcross * kThreadsAcross;

// The whole block fills `tile` from a rows x cols matrix, starting at (first_row, first_col).
template <int kRows, int kCols>
__device__ void load_tile(float (&tile)[kRows][kCols], const float* matrix, int rows, int cols,
                          int first_row, int first_col) {
#pragma unroll
  for (int slot = 0; slot < kRows * kCols / kThreads; ++slot) {
    const int cell = slot * kThreads + threadIdx.x;
    const int row = first_row + cell / kCols;
    const int col = first_col + cell % kCols;
    // TODO: what this cell holds. The tile may reach past either edge of the matrix.
    const float value = ______;
    tile[cell / kCols][cell % kCols] = value;
  }
}

// Adds one step's terms to this thread's register tile, which starts at (thread_row, thread_col)
// of the output tile.
__device__ void accumulate(float (&sums)[kRegisterTile][kRegisterTile],
                           const float (&a_tile)[kTile][kDepth],
                           const float (&b_tile)[kDepth][kTile], int thread_row, int thread_col) {
#pragma unroll
  for (int depth = 0; depth < kDepth; ++depth) {
    // TODO: add the term at this depth to each of the sums.
    ______
  }
}

__global__ void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ __align__(16) float a_tile[kTile][kDepth];  // Like alignas(16), for wide loads.
  __shared__ __align__(16) float b_tile[kDepth][kTile];
  const int first_row = blockIdx.y * kTile;
  const int first_col = blockIdx.x * kTile;
  const int thread_row = threadIdx.x / kThreadsAcross * kRegisterTile;
  const int thread_col = threadIdx.x % kThreadsAcross * kRegisterTile;

  float sums[kRegisterTile][kRegisterTile] = {};
  for (int first_k = 0; first_k < k; first_k += kDepth) {
    // TODO: one step: call load_tile for each matrix, and accumulate. Add the barriers.
    ______
  }

  for (int i = 0; i < kRegisterTile; ++i) {
    for (int j = 0; j < kRegisterTile; ++j) {
      const int row = first_row + thread_row + i;
      const int col = first_col + thread_col + j;
      if (row < m && col < n) {
        c[row * n + col] = sums[i][j];
      }
    }
  }
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

extern "C" void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  if (m == 0 || n == 0) return;
  matmul<<<dim3(divide_up(n, kTile), divide_up(m, kTile)), kThreads>>>(a, b, c, m, n, k);
}

// Starter 17-matmul, version 2.
