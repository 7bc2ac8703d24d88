// Lesson 18: lesson 17's product, with the tiles of later steps already on their way.
#include "tiled.cuh"

using tiled::kDepth, tiled::kThreads, tiled::kTile;

// The next three functions wrap one line of PTX each. You only need to call them.

// Starts to copy one float. If `mask` is false, nothing is read and the cell becomes zero.
__device__ void copy_async(float* cell, const float* source, bool mask) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(cell));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(address), "l"(source),
               "r"(mask ? 4 : 0)
               : "memory");
}

// Closes a group: the copies that this thread has started since the last commit, if any.
__device__ void commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

// Waits for all of this thread's groups except the newest kPending.
template <int kPending>
__device__ void wait_for_all_but() {
  asm volatile("cp.async.wait_group %0;" ::"n"(kPending) : "memory");
}

// The whole block starts to fill `tile` from a rows x cols matrix, at (first_row, first_col).
template <int kRows, int kCols>
__device__ void copy_tile(float (&tile)[kRows][kCols], const float* matrix, int rows, int cols,
                          int first_row, int first_col) {
#pragma unroll
  for (int slot = 0; slot < kRows * kCols / kThreads; ++slot) {
    const int cell = slot * kThreads + threadIdx.x;
    const int row = first_row + cell / kCols;
    const int col = first_col + cell % kCols;
    const bool mask = row < rows && col < cols;
    copy_async(&tile[cell / kCols][cell % kCols], matrix + (mask ? row * cols + col : 0), mask);
  }
}

template <int kStages>
__global__ void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ tiled::Tiles stages[kStages];
  const int first_row = blockIdx.y * kTile;
  const int first_col = blockIdx.x * kTile;
  const int steps = (k + kDepth - 1) / kDepth;

  const auto start_copies = [&](int step) {
    tiled::Tiles& tiles = stages[step % kStages];
    copy_tile(tiles.a, a, m, k, first_row, step * kDepth);
    copy_tile(tiles.b, b, k, n, step * kDepth, first_col);
  };
  const auto fetch = [&](int step) {
    // TODO: start the copies of `step`, as one group. `step` may be past the last step.
    ______
  };

  // TODO: the prologue: fetch the first steps.
  ______

  tiled::Sums sums;
  for (int step = 0; step < steps; ++step) {
    // TODO: call `sums.accumulate(stage)` with this step's stage, while the others are in flight.
    ______
  }
  sums.store(c, m, n, first_row, first_col);
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

// `stages` is 2, 3 or 4.
extern "C" void launch_matmul_staged(const float* a, const float* b, float* c, int m, int n, int k,
                                     int stages) {
  if (m == 0 || n == 0) return;
  const auto kernel = stages == 2 ? matmul<2> : stages == 3 ? matmul<3> : matmul<4>;
  kernel<<<dim3(divide_up(n, kTile), divide_up(m, kTile)), kThreads>>>(a, b, c, m, n, k);
}

extern "C" void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  launch_matmul_staged(a, b, c, m, n, k, 2);
}

// Starter 18-pipelining, version 2.
