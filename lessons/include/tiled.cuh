// The arithmetic of lesson 17: a block's output tile, as one register tile for each thread.
#pragma once

namespace tiled {

constexpr int kTile = 64;         // The side of a block's output tile.
constexpr int kRegisterTile = 4;  // The side of a thread's register tile.
constexpr int kDepth = 16;        // The number of depths in one step.
constexpr int kThreadsAcross = kTile / kRegisterTile;
constexpr int kThreads = kThreadsAcross * kThreadsAcross;

// What one step reads.
struct alignas(16) Tiles {
  float a[kTile][kDepth];
  float b[kDepth][kTile];
};

class Sums {
 public:
  // Reads cells that other threads have filled. It has no barrier of its own.
  __device__ void accumulate(const Tiles& tiles) {
#pragma unroll
    for (int depth = 0; depth < kDepth; ++depth) {
      for (int i = 0; i < kRegisterTile; ++i) {
        for (int j = 0; j < kRegisterTile; ++j) {
          sums_[i][j] += tiles.a[thread_row() + i][depth] * tiles.b[depth][thread_col() + j];
        }
      }
    }
  }

  // The block's output tile starts at (first_row, first_col) of c, which is m x n.
  __device__ void store(float* c, int m, int n, int first_row, int first_col) const {
    for (int i = 0; i < kRegisterTile; ++i) {
      for (int j = 0; j < kRegisterTile; ++j) {
        const int row = first_row + thread_row() + i;
        const int col = first_col + thread_col() + j;
        if (row < m && col < n) c[row * n + col] = sums_[i][j];
      }
    }
  }

 private:
  __device__ static int thread_row() { return threadIdx.x / kThreadsAcross * kRegisterTile; }
  __device__ static int thread_col() { return threadIdx.x % kThreadsAcross * kRegisterTile; }

  float sums_[kRegisterTile][kRegisterTile] = {};
};

}  // namespace tiled
