// What the tuned kernels on the tensor cores share: tiles of halves in shared memory, the copies
// that fill and empty them, ldmatrix and mma.sync. It needs sm_80.
#pragma once

#include <cuda_fp16.h>

#include "tuned.cuh"

namespace tuned {

constexpr int kChunk = 8;  // Halves in 16 bytes: one copy, or one row of an ldmatrix.

// A tile in shared memory. ldmatrix reads the same chunk of eight rows, which would all lie in the
// same banks. So each row permutes its chunks in its own way, by an exclusive or.
template <int kRows, int kCols>
struct alignas(128) Tile {
  __half at[kRows * kCols];

  __device__ static unsigned index(unsigned row, unsigned col) {
    static_assert(kCols == 32 || kCols % 64 == 0);
    // Rows of 32 halves span half of the banks, so two neighbours can share a permutation.
    return row * kCols + (col ^ (kCols == 32 ? row / 2 % 4 : row % 8) * kChunk);
  }
};

template <class T>
struct Matrix {
  T* data;
  int rows, cols;
};

// For each of this thread's chunks of the tile at (first_row, first_col), calls visit(its place in
// the tile, its place in the matrix, whether that row exists, the halves from there to its end).
template <int kThreads, int kRows, int kCols, class T, class Visit>
__device__ void for_my_chunks(Tile<kRows, kCols>& tile, Matrix<T> matrix, int first_row,
                              int first_col, Visit visit) {
  constexpr int kRowsPerPass = kThreads / (kCols / kChunk);
  static_assert(kRowsPerPass % 8 == 0, "a thread's rows must all have the same permutation");
  const int my_row = threadIdx.x / (kCols / kChunk);
  const int my_col = threadIdx.x % (kCols / kChunk) * kChunk;
  __half* in_tile = &tile.at[tile.index(my_row, my_col)];
  T* in_matrix = matrix.data + int64_t{first_row + my_row} * matrix.cols + first_col + my_col;
  const int rows_left = matrix.rows - first_row - my_row;
  const int cols_left = matrix.cols - first_col - my_col;
#pragma unroll
  for (int row = 0; row < kRows; row += kRowsPerPass) {
    visit(in_tile + row * kCols, in_matrix + int64_t{row} * matrix.cols, row < rows_left,
          cols_left);
  }
}

// Starts to copy a chunk. What lies outside the matrix becomes zero.
template <bool kWide>
struct CopyIn {
  __device__ void operator()(__half* shared, const __half* global, bool inside, int left) const {
    if constexpr (kWide) {
      copy_async<kChunk>(shared, global, inside && left > 0);
    } else {  // cp.async moves at least four aligned bytes, which an odd row does not offer.
#pragma unroll 1
      for (int i = 0; i < kChunk; ++i) shared[i] = inside && i < left ? global[i] : __half{};
    }
  }
};

template <bool kWide>
struct CopyOut {
  __device__ void operator()(const __half* shared, __half* global, bool inside, int left) const {
    if constexpr (kWide) {
      if (inside && left > 0) store(global, load<kChunk>(shared));
    } else {
#pragma unroll 1
      for (int i = 0; inside && i < min(left, kChunk); ++i) global[i] = shared[i];
    }
  }
};

// The warp reads a 16 x 16 square as four 8 x 8 ones. Each lane names one row of one of them.
template <bool kTransposed>
__device__ void load_square(unsigned (&to)[4], const __half* row) {
  const unsigned address = shared_address(row);
  if constexpr (kTransposed) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(address));
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(address));
  }
}

// 16 x 8 sums += 16 x 16 of A times 16 x 8 of B, each spread over the warp. A lane has four sums.
__device__ inline void mma(float* sums, const unsigned (&a)[4], unsigned b0, unsigned b1) {
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// Rounds a warp's 16 rows of sums to pairs of halves. Each four pairs are then a 16 x 16 square in
// the form that an A operand has, and that stmatrix takes.
template <int kSquares>
__device__ void round_to_squares(unsigned (&squares)[kSquares][4],
                                 const float (&sums)[kSquares * 8]) {
#pragma unroll
  for (int i = 0; i < kSquares * 4; ++i) {
    const __half2 pair = __floats2half2_rn(sums[2 * i], sums[2 * i + 1]);
    memcpy(&squares[i / 4][i % 4], &pair, sizeof pair);
  }
}

}  // namespace tuned
