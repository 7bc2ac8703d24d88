// The kernels between lesson 19's solution and ../matmul_half.cu, as one template. Each Step turns
// on one more idea. They are only for measuring, so they take whole tiles and have no bias.
#pragma once

#include "fragment.cuh"
#include "tuned_mma.cuh"

namespace steps {

using fragment::kChunk, fragment::kK, fragment::kM, fragment::kN;

constexpr int kDepth = 32;

// The solution's tiles, but a thread starts all its copies before it waits for any.
struct AsyncCopies {
  static constexpr int kTileM = 64, kTileN = 64, kWarpTile = 32, kStages = 1, kBand = 1;
  static constexpr bool kWideStores = false, kReadsAhead = false, kPairsOfB = false;
  template <int kRows, int kCols>
  using Tile = fragment::Tile<kRows, kCols>;
};
struct LargeTiles : AsyncCopies {
  static constexpr int kTileM = 128, kTileN = 128, kWarpTile = 64;
};
struct FourStages : LargeTiles {
  static constexpr int kStages = 4;
};
struct WideStores : FourStages {
  static constexpr bool kWideStores = true;
};
struct ReadsAhead : WideStores {
  static constexpr bool kReadsAhead = true;
};
struct TallTiles : ReadsAhead {
  static constexpr int kTileM = 256;
};
struct PairsOfB : TallTiles {
  static constexpr bool kPairsOfB = true;
};
struct Bands : PairsOfB {
  static constexpr int kBand = 8;  // Rows of tiles that run together, and share B in the L2.
};
struct Swizzled : Bands {
  template <int kRows, int kCols>
  using Tile = tuned::Tile<kRows, kCols>;
};

template <int kRows, int kCols>
__device__ __half* cell(fragment::Tile<kRows, kCols>& padded, unsigned row, unsigned col) {
  return &padded.cells[row][col];
}

template <int kRows, int kCols>
__device__ __half* cell(tuned::Tile<kRows, kCols>& swizzled, unsigned row, unsigned col) {
  return &swizzled.at[swizzled.index(row % kM, col)] + row / kM * kM * kCols;
}

template <class Step>
constexpr int kThreads = Step::kTileM / Step::kWarpTile*(Step::kTileN / Step::kWarpTile) * 32;

template <class Step>
struct Stage {
  typename Step::template Tile<Step::kTileM, kDepth> a;
  typename Step::template Tile<kDepth, Step::kTileN> b;
};

// Calls visit(the chunk in the tile, the chunk in the matrix) for this thread's share of a tile.
template <class Step, template <int, int> class Tile, int kRows, int kCols, class T, class Visit>
__device__ void for_my_chunks(Tile<kRows, kCols>& tile, T* corner, int cols, Visit visit) {
  constexpr int kRowsPerPass = kThreads<Step> * kChunk / kCols;
  const int my_row = threadIdx.x * kChunk / kCols;
  const int my_col = threadIdx.x * kChunk % kCols;
#pragma unroll
  for (int row = 0; row < kRows; row += kRowsPerPass) {
    visit(cell(tile, my_row + row, my_col), corner + (my_row + row) * cols + my_col);
  }
}

// A warp's square of the result.
template <class Step>
struct Square {
  static constexpr int kDown = Step::kWarpTile / kM, kAcross = Step::kWarpTile / kN;
  struct Fragments {
    fragment::A a[kDown];
    fragment::B b[kAcross];
  };

  __device__ Fragments read(Stage<Step>& stage, int depth) const {
    Fragments parts;
#pragma unroll
    for (int i = 0; i < kDown; ++i) {
      tuned::load_square<false>(parts.a[i].pairs, cell(stage.a, row + i * kM + threadIdx.x % kM,
                                                       depth + threadIdx.x / kM % 2 * kChunk));
    }
#pragma unroll
    for (int j = 0; j < kAcross; ++j) {
      if constexpr (!Step::kPairsOfB) {
        parts.b[j] = fragment::load_b(stage.b, depth, col + j * kN);
      } else if (j % 2 == 0) {
        unsigned two[4];
        tuned::load_square<true>(
            two, cell(stage.b, depth + threadIdx.x % kK, col + (j + threadIdx.x / kK % 2) * kN));
        parts.b[j] = {two[0], two[1]};
        parts.b[j + 1] = {two[2], two[3]};
      }
    }
    return parts;
  }

  __device__ void add(const Fragments& parts) {
#pragma unroll
    for (int i = 0; i < kDown * kAcross; ++i) {
      fragment::mma(sums[i / kAcross][i % kAcross], parts.a[i / kAcross], parts.b[i % kAcross]);
    }
  }

  // `tile` is the corner of the block's tile, in rows of `cols`.
  __device__ void store(__half* tile, int cols) const {
    __half* mine = tile + (row + threadIdx.x % 32 / 4) * cols + col + threadIdx.x % 4 * 2;
#pragma unroll
    for (int i = 0; i < kDown * kAcross * 4; ++i) {
      const int down = i / 4 / kAcross, across = i / 4 % kAcross, slot = i % 4;
      mine[(down * kM + slot / 2 * 8) * cols + across * kN + slot % 2] =
          __float2half(sums[down][across].slots[slot]);
    }
  }

  int row = threadIdx.x / 32 / (Step::kTileN / Step::kWarpTile) * Step::kWarpTile;
  int col = threadIdx.x / 32 % (Step::kTileN / Step::kWarpTile) * Step::kWarpTile;
  fragment::Sums sums[kDown][kAcross] = {};
};

// Lesson 18's loop. fetch(step) copies that step, if it exists, as one group.
template <class Step, class Fetch>
__device__ void multiply(Square<Step>& square, Stage<Step>* ring, int steps, Fetch fetch) {
  constexpr int kAhead = Step::kStages - 1;
  for (int step = 0; step < kAhead; ++step) fetch(step);
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    if constexpr (kAhead == 0) {
      __syncthreads();  // Nobody reads the only stage any more.
      fetch(step);
    }
    tuned::wait_for_copies<kAhead == 0 ? 0 : kAhead - 1>();
    __syncthreads();  // This step's tiles have arrived, and nobody reads the last step's.
    if constexpr (kAhead != 0) fetch(step + kAhead);
#pragma unroll
    for (int depth = 0; depth < kDepth; depth += kK)
      square.add(square.read(ring[step % Step::kStages], depth));
  }
}

// The same, but the next fragments are on their way to registers during each product.
template <class Step, class Fetch>
__device__ void multiply_reading_ahead(Square<Step>& square, Stage<Step>* ring, int steps,
                                       Fetch fetch) {
  static_assert(kDepth == 2 * kK);
  for (int step = 0; step < Step::kStages; ++step) fetch(step);
  tuned::wait_for_copies<Step::kStages - 1>();
  __syncthreads();  // The first tiles have arrived.
  auto first = square.read(ring[0], 0);
#pragma unroll 1
  for (unsigned step = 0; step < steps; ++step) {
    const auto second = square.read(ring[step % Step::kStages], kK);
    square.add(first);
    tuned::wait_for_copies<Step::kStages - 2>();
    __syncthreads();  // The next tiles have arrived, and nobody reads this step's any more.
    first = square.read(ring[(step + 1) % Step::kStages], 0);
    fetch(step + Step::kStages);
    square.add(second);
  }
}

template <class Step>
__global__ void __launch_bounds__(kThreads<Step>)
    matmul(const __half* a, const __half* b, __half* c, int n, int k) {
  extern __shared__ __align__(128) char memory[];
  Stage<Step>* ring = reinterpret_cast<Stage<Step>*>(memory);
  const unsigned first_row = (blockIdx.y * Step::kBand + blockIdx.x % Step::kBand) * Step::kTileM;
  const unsigned first_col = blockIdx.x / Step::kBand * Step::kTileN;
  a += first_row * k;
  b += first_col;
  c += first_row * n + first_col;
  const int steps = k / kDepth;

  const auto fetch = [&](unsigned step) {
    const auto copy = [](__half* to, const __half* from) {
      tuned::copy_async<kChunk>(to, from, true);
    };
    if (step < steps) {
      for_my_chunks<Step>(ring[step % Step::kStages].a, a + step * kDepth, k, copy);
      for_my_chunks<Step>(ring[step % Step::kStages].b, b + step * kDepth * n, n, copy);
    }
    tuned::commit_copies();
  };
  Square<Step> square;
  if constexpr (Step::kReadsAhead) {
    multiply_reading_ahead(square, ring, steps, fetch);
  } else {
    multiply(square, ring, steps, fetch);
  }

  if constexpr (Step::kWideStores) {
    auto& results = *reinterpret_cast<fragment::Tile<Step::kTileM, Step::kTileN>*>(memory);
    __syncthreads();  // Nobody reads a stage any more.
    square.store(&results.cells[0][0], Step::kTileN + kChunk);
    __syncthreads();  // A row holds the sums of several warps.
    for_my_chunks<Step>(results, c, n, [](const __half* from, __half* to) {
      tuned::store(to, tuned::load<kChunk>(from));
    });
  } else {
    square.store(c, n);
  }
}

template <class Step>
void launch(const __half* a, const __half* b, const __half* bias, __half* c, int m, int n, int k) {
  tuned::require(
      !bias && m % (Step::kBand * Step::kTileM) == 0 && n % Step::kTileN == 0 && k % kDepth == 0,
      "a step takes whole tiles and no bias");
  constexpr int kBytes = Step::kStages * sizeof(Stage<Step>);
  cudaFuncSetAttribute(matmul<Step>, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes);
  const dim3 grid(n / Step::kTileN * Step::kBand, m / Step::kTileM / Step::kBand);
  matmul<Step><<<grid, kThreads<Step>, kBytes>>>(a, b, c, n, k);
}

}  // namespace steps
