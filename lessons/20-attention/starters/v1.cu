// Lesson 20: attention, with no matrix of scores. Each array holds one head after another, and a
// head is `length` rows of kHeadSize halves. One block owns kTile queries of one head.
#include <cassert>

#include "strip.cuh"

constexpr int kHeadSize = 64;
constexpr float kScale = 0.125f;  // 1 / sqrt(kHeadSize)
constexpr int kTile = 64;         // The queries of a block, and the keys of a step.
constexpr int kThreads = 128;     // Four warps, each with 16 queries.

// How many of one query's scores, and of its sums, a lane holds.
constexpr int kScores = kTile / strip::kLanesPerRow;
constexpr int kSums = kHeadSize / strip::kLanesPerRow;

// What a lane remembers of one query's earlier tiles.
struct Summary {
  float max = -INFINITY;  // The largest score so far, in any of the query's four lanes.
  float total = 0.0f;     // Of this lane's weights, each exp(score - max).
};

// Both positions count from the start of the head. A tile may reach beyond `length`.
__device__ bool sees(int query, int key, int length, bool causal) {
  // TODO: whether this key takes part in the query's result.
  return /*[blank mask]*/ ______ /*[end]*/;
}

// Turns one query's `scores` into weights. `sums` holds its earlier weights times their values.
__device__ void weigh(Summary& summary, float (&scores)[kScores], float (&sums)[kSums]) {
  // TODO: define `new_max`: the query's largest score, in this tile and all earlier ones.
  /*[blank maximum]*/ ______ /*[end]*/

  // TODO: rescale `summary.total` and each of `sums` to `new_max`, and update `summary.max`.
  /*[blank rescale]*/ ______ /*[end]*/

#pragma unroll
  for (float& score : scores) {
    score = __expf(score - new_max);
    summary.total += score;
  }
}

__global__ void attention(const __half* q, const __half* k, const __half* v, __half* out,
                          int length, bool causal) {
  __shared__ fragment::Tile<kTile, kHeadSize> q_tile, k_tile, v_tile;
  const size_t head_start = size_t{blockIdx.y} * length * kHeadSize;
  const int first_query = blockIdx.x * kTile;
  const int warp_row = threadIdx.x / 32 * strip::kRows;

  fragment::load_tile<kThreads>(q_tile, q + head_start, length, kHeadSize, first_query, 0);
  __syncthreads();  // No query is read before it is there.
  // strip::Halves and strip::Floats hold this lane's part of a strip with that many columns.
  const strip::Halves<kHeadSize> queries = strip::load(q_tile, warp_row);

  // TODO: one past the last key that any query of this block sees.
  const int end_key = /*[blank end]*/ ______ /*[end]*/;

  // Of each matrix, this lane holds parts of two rows. row_of and col_of say which.
  Summary summaries[strip::kRowsPerLane];
  strip::Floats<kHeadSize> sums = {};
  for (int first_key = 0; first_key < end_key; first_key += kTile) {
    fragment::load_tile<kThreads>(k_tile, k + head_start, length, kHeadSize, first_key, 0);
    fragment::load_tile<kThreads>(v_tile, v + head_start, length, kHeadSize, first_key, 0);
    __syncthreads();  // No key or value is read before it is there.

    strip::Floats<kTile> scores = strip::dot_products(queries, k_tile);
#pragma unroll
    for (int r = 0; r < strip::kRowsPerLane; ++r) {
      const int query = first_query + warp_row + strip::row_of(r);
#pragma unroll
      for (int i = 0; i < kScores; ++i) {
        const bool visible = sees(query, first_key + strip::col_of(i), length, causal);
        scores.rows[r][i] = visible ? scores.rows[r][i] * kScale : -INFINITY;
      }
      weigh(summaries[r], scores.rows[r], sums.rows[r]);
    }
    strip::add_product(sums, strip::to_halves(scores), v_tile);
    __syncthreads();  // No tile is refilled while it is still to be read.
  }

#pragma unroll
  for (int r = 0; r < strip::kRowsPerLane; ++r) {
    // TODO: the total of all this query's weights. The lane's summary is summaries[r].
    const float total = /*[blank total]*/ ______ /*[end]*/;
    const int query = first_query + warp_row + strip::row_of(r);
    /*[guard store_mask]*/ if (query < length) /*[end]*/ {
#pragma unroll
      for (int i = 0; i < kSums; ++i) {
        out[head_start + query * kHeadSize + strip::col_of(i)] =
            __float2half(sums.rows[r][i] / total);
      }
    }
  }
}

extern "C" void launch_attention(const __half* q, const __half* k, const __half* v, __half* out,
                                 int heads, int length, int head_size, bool causal) {
  assert(head_size == kHeadSize);
  if (heads == 0 || length == 0) return;
  const dim3 grid((length + kTile - 1) / kTile, heads);
  attention<<<grid, kThreads>>>(q, k, v, out, length, causal);
}
