// Lesson 19, tuned: C = A B on the tensor cores, all row-major, with half inputs and float sums.
// With a bias, C = relu(A B + bias[column]). It needs sm_80.
//
// The tensor cores outrun shared memory unless each fragment is used many times, so a warp takes
// 64 x 64 of C. The pipelines are those of matmul.cu: cp.async runs tiles ahead of the arithmetic,
// and ldmatrix one step of k ahead. On Hopper, mma.sync cannot match wgmma: see hopper/.
#include <cuda_fp16.h>

#include "tuned_mma.cuh"

namespace {

using namespace tuned;

// A block's tile of C, and how much of k one stage holds. The stages take 96 KiB, which every card
// from sm_80 on can give to a block.
constexpr int kTileM = 256;
constexpr int kTileN = 128;
constexpr int kTileK = 32;
constexpr int kStages = 4;

constexpr int kWarpM = 64;
constexpr int kWarpN = 64;
constexpr int kThreads = kTileM / kWarpM * (kTileN / kWarpN) * kWarpSize;
constexpr int kGroup = 8;  // Rows of tiles that run together, and share B in the L2.

constexpr int kSteps = kTileK / 16;

using TileA = Tile<kTileM, kTileK>;
using TileB = Tile<kTileK, kTileN>;
using TileC = Tile<kTileM, kTileN>;

struct Stage {
  TileA a;
  TileB b;
};
static_assert(sizeof(TileC) <= kStages * sizeof(Stage), "C leaves through the stages' memory");

using Sums = float[kWarpM / 16][kWarpN / 8][4];

// What a warp needs for 16 of k.
struct Fragments {
  unsigned a[kWarpM / 16][4];
  unsigned b[kWarpN / 16][4];

  // `in_a` and `in_b` index this lane's row of the warp's first squares. Moving right is an
  // exclusive or, like the permutation; moving down 16 rows leaves the permutation as it is.
  __device__ void read(const Stage& stage, int step, unsigned in_a, unsigned in_b) {
#pragma unroll
    for (int i = 0; i < kWarpM / 16; ++i) {
      load_square<false>(a[i], &stage.a.at[in_a ^ step * 16] + i * 16 * kTileK);
    }
#pragma unroll
    for (int j = 0; j < kWarpN / 16; ++j) {
      load_square<true>(b[j], &stage.b.at[in_b ^ j * 16] + step * 16 * kTileN);
    }
  }

  __device__ void multiply_into(Sums& sums) const {
#pragma unroll
    for (int i = 0; i < kWarpM / 16; ++i) {
#pragma unroll
      for (int step = 0; step < kWarpN / 8; ++step) {
        const int j = i % 2 == 0 ? step : kWarpN / 8 - 1 - step;  // As in matmul.cu.
        mma(sums[i][j], a[i], b[j / 2][j % 2 * 2], b[j / 2][j % 2 * 2 + 1]);
      }
    }
  }
};

// The epilogue. Of each 16 x 8 sums, a lane holds two neighbours in a row, and the two 8 rows down.
// `bias` starts at the tile's first column, and `cols` of it exist.
__device__ void round_into(TileC& tile, const Sums& sums, const __half* bias, int cols,
                           unsigned warp_row, unsigned warp_col) {
  const unsigned lane = threadIdx.x % kWarpSize;
#pragma unroll
  for (int j = 0; j < kWarpN / 8; ++j) {
    const int col = warp_col + j * 8 + lane % 4 * 2;
    const float left_bias = bias && col < cols ? __half2float(bias[col]) : 0.0f;
    const float right_bias = bias && col + 1 < cols ? __half2float(bias[col + 1]) : 0.0f;
#pragma unroll
    for (int i = 0; i < kWarpM / 8; ++i) {
      float left = sums[i / 2][j][i % 2 * 2];
      float right = sums[i / 2][j][i % 2 * 2 + 1];
      if (bias) {
        left = fmaxf(left + left_bias, 0.0f);
        right = fmaxf(right + right_bias, 0.0f);
      }
      __half* pair = &tile.at[TileC::index(warp_row + i * 8 + lane / 4, col)];
      *reinterpret_cast<__half2*>(pair) = __floats2half2_rn(left, right);
    }
  }
}

// With kWide, every row of the three matrices starts on a multiple of 16 bytes.
template <bool kWide>
__global__ void __launch_bounds__(kThreads, 1)
    matmul(Matrix<const __half> a, Matrix<const __half> b, const __half* bias, Matrix<__half> c) {
  extern __shared__ Stage stages[];

  // Consecutive blocks go down a group of rows before they move right.
  const int blocks_per_group = kGroup * ceil_div(c.cols, kTileN);
  const int group_start = blockIdx.x / blocks_per_group * kGroup;
  const int group_rows = min(kGroup, ceil_div(c.rows, kTileM) - group_start);
  const int in_group = blockIdx.x % blocks_per_group;
  const int first_row = (group_start + in_group % group_rows) * kTileM;
  const int first_col = in_group / group_rows * kTileN;

  const unsigned warp = threadIdx.x / kWarpSize;
  const unsigned lane = threadIdx.x % kWarpSize;
  const unsigned warp_row = warp / (kTileN / kWarpN) * kWarpM;
  const unsigned warp_col = warp % (kTileN / kWarpN) * kWarpN;
  const unsigned in_a = TileA::index(warp_row + lane % 16, lane / 16 * kChunk);
  const unsigned in_b = TileB::index(lane % 16, warp_col + lane / 16 * kChunk);

  const auto copy_stage = [&](int stage, int first_k) {
    for_my_chunks<kThreads>(stages[stage].a, a, first_row, first_k, CopyIn<kWide>{});
    for_my_chunks<kThreads>(stages[stage].b, b, first_k, first_col, CopyIn<kWide>{});
    commit_copies();
  };
#pragma unroll
  for (int stage = 0; stage < kStages; ++stage) copy_stage(stage, stage * kTileK);
  wait_for_copies<kStages - 1>();
  __syncthreads();  // Every thread's part of the first stage has arrived.

  Sums sums = {};
  Fragments fragments[2];
  fragments[0].read(stages[0], 0, in_a, in_b);
  int stage = 0;
#pragma unroll 1
  for (int first_k = 0; first_k < a.cols; first_k += kTileK) {
#pragma unroll
    for (int step = 0; step < kSteps; ++step) {
      const int before = stage;
      if (step == kSteps - 1) {
        wait_for_copies<kStages - 2>();
        __syncthreads();  // The next stage has arrived, and nobody reads this one any more.
        stage = stage + 1 == kStages ? 0 : stage + 1;
      }
      fragments[(step + 1) % 2].read(stages[stage], (step + 1) % kSteps, in_a, in_b);
      if (step == kSteps - 1) copy_stage(before, first_k + kStages * kTileK);
      fragments[step % 2].multiply_into(sums);
    }
  }

  // A lane's sums are scattered. They pass through shared memory, to leave as whole rows.
  wait_for_copies<0>();
  __syncthreads();  // Nobody reads or fills a stage any more.
  TileC& tile = *reinterpret_cast<TileC*>(stages);
  round_into(tile, sums, bias ? bias + first_col : nullptr, c.cols - first_col, warp_row, warp_col);
  __syncthreads();  // A row holds the sums of several warps.
  for_my_chunks<kThreads>(tile, c, first_row, first_col, CopyOut<kWide>{});
}

}  // namespace

extern "C" void launch_matmul_half(const __half* a, const __half* b, const __half* bias, __half* c,
                                   int m, int n, int k) {
  if (m == 0 || n == 0) return;
  const bool wide = aligned(a, b, c) && n % kChunk == 0 && k % kChunk == 0;
  const auto kernel = wide ? matmul<true> : matmul<false>;
  constexpr int kBytes = kStages * sizeof(Stage);
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes);
  const int blocks = ceil_div(m, kTileM) * ceil_div(n, kTileN);
  kernel<<<blocks, kThreads, kBytes>>>({a, m, k}, {b, k, n}, bias, {c, m, n});
}
