// Lesson 19's products, for a warp that keeps 16 whole rows of a result in its registers: a strip.
//
// A lane holds a quarter of each of two rows. Its three neighbours hold the rest of those rows.
// All 32 lanes must call each function here together.
#pragma once

#include "fragment.cuh"
#include "reduce.cuh"

namespace strip {

using fragment::kK, fragment::kN, fragment::Tile;

constexpr int kRows = fragment::kM;
constexpr int kRowsPerLane = 2;
constexpr int kLanesPerRow = 4;

// One lane's share of 16 x kCols floats. rows[r][i] is in row `row_of(r)` and column `col_of(i)`.
template <int kCols>
struct Floats {
  float rows[kRowsPerLane][kCols / kLanesPerRow];
};

__device__ inline int row_of(int r) { return threadIdx.x % 32 / kLanesPerRow + 8 * r; }
__device__ inline int col_of(int i) { return i / 2 * kN + threadIdx.x % kLanesPerRow * 2 + i % 2; }

// Each combines one value from each of the four lanes that share a row. All four get the result.
__device__ inline float row_max(float mine) {
  return reduce::across_lanes<kLanesPerRow>(mine, [](float a, float b) { return fmaxf(a, b); });
}
__device__ inline float row_sum(float mine) {
  return reduce::across_lanes<kLanesPerRow>(mine, [](float a, float b) { return a + b; });
}

// One lane's share of 16 x kCols halves, as the left side of a product.
template <int kCols>
struct Halves {
  fragment::A parts[kCols / kK];
};

// The 16 rows of `tile` from `row` on.
template <int kTileRows, int kCols>
__device__ Halves<kCols> load(const Tile<kTileRows, kCols>& tile, int row) {
  Halves<kCols> halves;
#pragma unroll
  for (int i = 0; i < kCols / kK; ++i) halves.parts[i] = fragment::load_a(tile, row, i * kK);
  return halves;
}

// No value changes lanes: an mma wants its A laid out as two of its results are, side by side.
template <int kCols>
__device__ Halves<kCols> to_halves(const Floats<kCols>& floats) {
  Halves<kCols> halves;
#pragma unroll
  for (int pair = 0; pair < kCols / kLanesPerRow; ++pair) {
    const float* two = &floats.rows[pair % 2][pair / 2 * 2];
    const __half2 rounded = __floats2half2_rn(two[0], two[1]);
    memcpy(&halves.parts[pair / 4].pairs[pair % 4], &rounded, sizeof rounded);
  }
  return halves;
}

// sums += a b, where load_b(depth, col) gives a fragment of b.
template <int kCols, int kDepth, class LoadB>
__device__ void accumulate(Floats<kCols>& sums, const Halves<kDepth>& a, LoadB load_b) {
#pragma unroll
  for (int col = 0; col < kCols; col += kN) {
    float* upper = &sums.rows[0][col / kLanesPerRow];
    float* lower = &sums.rows[1][col / kLanesPerRow];
    fragment::Sums piece = {upper[0], upper[1], lower[0], lower[1]};
#pragma unroll
    for (int i = 0; i < kDepth / kK; ++i) fragment::mma(piece, a.parts[i], load_b(i * kK, col));
    upper[0] = piece.slots[0];
    upper[1] = piece.slots[1];
    lower[0] = piece.slots[2];
    lower[1] = piece.slots[3];
  }
}

// sums += a b
template <int kCols, int kDepth>
__device__ void add_product(Floats<kCols>& sums, const Halves<kDepth>& a,
                            const Tile<kDepth, kCols>& b) {
  accumulate(sums, a, [&](int depth, int col) { return fragment::load_b(b, depth, col); });
}

// The dot product of each row of `a` with each row of `b`. An mma wants B by columns, and the
// columns of b's transpose are its rows, so this ldmatrix has no `.trans`.
template <int kCols, int kDepth>
__device__ Floats<kCols> dot_products(const Halves<kDepth>& a, const Tile<kCols, kDepth>& b) {
  Floats<kCols> sums = {};
  accumulate(sums, a, [&](int depth, int col) {
    const __half* chunk =
        &b.cells[col + threadIdx.x % kN][depth + threadIdx.x / kN % 2 * fragment::kChunk];
    fragment::B part;
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                 : "=r"(part.pairs[0]), "=r"(part.pairs[1])
                 : "r"(static_cast<uint32_t>(__cvta_generic_to_shared(chunk)))
                 : "memory");
    return part;
  });
  return sums;
}

}  // namespace strip
