// Attention, forward: out = softmax(Q K' / sqrt(head size)) V for each head, with half inputs and
// float sums. If `causal`, a query sees no later key. A head has 64 or 128 columns. It needs sm_80.
//
// A block keeps a tile of queries, and walks over the keys and values. The scores never leave the
// registers: the sums of one mma.sync, rounded to halves, are the A operand of the next. A warp
// takes 32 queries, so that each ldmatrix of K or V feeds four products. K and V have one buffer
// each: the values arrive while the keys are in use, and the next keys while the values are.
#include "tuned_attention.cuh"
#include "tuned_mma.cuh"

namespace {

using namespace tuned;

constexpr int kWarps = 4;
constexpr int kStrips = 2;       // Of 16 queries, for each warp.
constexpr int kBlocksPerSm = 2;  // One's products run during the other's softmax.

constexpr int kThreads = kWarps * kWarpSize;
constexpr int kQueries = kWarps * kStrips * 16;

// In a tile: as many as leave registers for the output.
template <int kHeadSize>
constexpr int kKeys = kHeadSize == 64 ? 128 : 64;

template <int kHeadSize>
struct Shared {
  Tile<kQueries, kHeadSize> q;  // The output leaves through it too.
  Tile<kKeys<kHeadSize>, kHeadSize> k, v;
};

// This lane's row of the 16 x 16 square at (row, col), given its index in the square at (0, 0).
// Within 64 columns, moving right is an exclusive or, like the permutation.
template <int kRows, int kCols>
__device__ const __half* in_square(const Tile<kRows, kCols>& tile, unsigned index, int row,
                                   int col) {
  return &tile.at[index ^ col % 64] + row * kCols + col / 64 * 64;
}

// scores += Q K', for the warp's queries, which start at `warp_row` of the tile.
template <int kHeadSize>
__device__ void add_scores(float (&scores)[kStrips][kKeys<kHeadSize> / 2],
                           const Shared<kHeadSize>& shared, unsigned warp_row) {
  const unsigned lane = threadIdx.x % kWarpSize;
  const unsigned in_q = shared.q.index(warp_row + lane % 16, lane / 16 * kChunk);
  const unsigned in_k = shared.k.index(lane / 16 * 8 + lane % 8, lane / 8 % 2 * kChunk);
#pragma unroll
  for (int col = 0; col < kHeadSize; col += 16) {
    unsigned q[kStrips][4];
#pragma unroll
    for (int strip = 0; strip < kStrips; ++strip) {
      load_square<false>(q[strip], in_square(shared.q, in_q, strip * 16, col));
    }
#pragma unroll
    for (int key = 0; key < kKeys<kHeadSize>; key += 16) {
      unsigned k[4];
      load_square<false>(k, in_square(shared.k, in_k, key, col));
#pragma unroll
      for (int strip = 0; strip < kStrips; ++strip) {
        mma(&scores[strip][key / 2], q[strip], k[0], k[1]);
        mma(&scores[strip][key / 2 + 4], q[strip], k[2], k[3]);
      }
    }
  }
}

// out += weights V.
template <int kHeadSize>
__device__ void add_values(float (&out)[kStrips][kHeadSize / 2],
                           const unsigned (&weights)[kStrips][kKeys<kHeadSize> / 16][4],
                           const Tile<kKeys<kHeadSize>, kHeadSize>& values) {
  const unsigned lane = threadIdx.x % kWarpSize;
  const unsigned in_v = values.index(lane % 16, lane / 16 * kChunk);
#pragma unroll
  for (int key = 0; key < kKeys<kHeadSize>; key += 16) {
#pragma unroll
    for (int col = 0; col < kHeadSize; col += 16) {
      unsigned v[4];
      load_square<true>(v, in_square(values, in_v, key, col));
#pragma unroll
      for (int strip = 0; strip < kStrips; ++strip) {
        mma(&out[strip][col / 2], weights[strip][key / 16], v[0], v[1]);
        mma(&out[strip][col / 2 + 4], weights[strip][key / 16], v[2], v[3]);
      }
    }
  }
}

template <int kHeadSize>
__device__ void round_into(Tile<kQueries, kHeadSize>& tile, const float (&out)[kHeadSize / 2],
                           unsigned first_row) {
  const unsigned lane = threadIdx.x % kWarpSize;
#pragma unroll
  for (int i = 0; i < kHeadSize / 2; i += 2) {
    const unsigned at = tile.index(first_row + lane / 4 + i / 2 % 2 * 8, i / 4 * 8 + lane % 4 * 2);
    *reinterpret_cast<__half2*>(&tile.at[at]) = __floats2half2_rn(out[i], out[i + 1]);
  }
}

template <int kHeadSize>
__global__ void __launch_bounds__(kThreads, kBlocksPerSm)
    attention(const __half* q, const __half* k, const __half* v, __half* result,
              AttentionShape shape) {
  extern __shared__ __align__(128) char memory[];
  Shared<kHeadSize>& shared = *reinterpret_cast<Shared<kHeadSize>*>(memory);
  const int warp_row = threadIdx.x / kWarpSize * kStrips * 16;

  shape.for_my_tiles<kQueries>([&](int head, int first_query) {
    const int64_t head_start = int64_t{head} * shape.length * kHeadSize;
    const auto copy_in = [&](auto& tile, const __half* from, int first_row) {
      const Matrix<const __half> rows{from + head_start, shape.length, kHeadSize};
      for_my_chunks<kThreads>(tile, rows, first_row, 0, CopyIn<true>{});
      commit_copies();
    };
    copy_in(shared.q, q, first_query);
    copy_in(shared.k, k, 0);

    float out[kStrips][kHeadSize / 2] = {};
    RunningSoftmax<kHeadSize> softmax[kStrips];
    const int end = shape.end_of_keys(first_query + kQueries - 1);
#pragma unroll 1
    for (int first_key = 0; first_key < end; first_key += kKeys<kHeadSize>) {
      wait_for_copies<0>();
      __syncthreads();  // The keys have arrived, and nobody reads the last values any more.
      copy_in(shared.v, v, first_key);
      float scores[kStrips][kKeys<kHeadSize> / 2] = {};
      add_scores<kHeadSize>(scores, shared, warp_row);

      wait_for_copies<0>();
      __syncthreads();  // The values have arrived, and nobody reads the keys any more.
      if (first_key + kKeys<kHeadSize> < end) copy_in(shared.k, k, first_key + kKeys<kHeadSize>);
      unsigned weights[kStrips][kKeys<kHeadSize> / 16][4];
#pragma unroll
      for (int strip = 0; strip < kStrips; ++strip) {
        shape.mask(scores[strip], first_query + warp_row + strip * 16, first_key);
      }
#pragma unroll
      for (int strip = 0; strip < kStrips; ++strip) {
        softmax[strip].exponentiate(scores[strip]);
        round_to_squares(weights[strip], scores[strip]);
      }
#pragma unroll
      for (int strip = 0; strip < kStrips; ++strip) softmax[strip].rescale(out[strip]);
      add_values<kHeadSize>(out, weights, shared.v);
    }

    // A lane's sums are scattered. They pass through shared memory, to leave as whole rows.
#pragma unroll
    for (int strip = 0; strip < kStrips; ++strip) {
      softmax[strip].normalise(out[strip]);
      round_into(shared.q, out[strip], warp_row + strip * 16);
    }
    __syncthreads();  // A thread copies out rows of every warp.
    const Matrix<__half> rows{result + head_start, shape.length, kHeadSize};
    for_my_chunks<kThreads>(shared.q, rows, first_query, 0, CopyOut<true>{});
    __syncthreads();  // The output has left before the next queries arrive.
  });
}

template <int kHeadSize>
void launch(const __half* q, const __half* k, const __half* v, __half* out, AttentionShape shape) {
  constexpr int kBytes = sizeof(Shared<kHeadSize>);
  cudaFuncSetAttribute(attention<kHeadSize>, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes);
  const int blocks = shape.heads * shape.jobs_per_head(kQueries);
  attention<kHeadSize><<<blocks, kThreads, kBytes>>>(q, k, v, out, shape);
}

}  // namespace

extern "C" void launch_attention(const __half* q, const __half* k, const __half* v, __half* out,
                                 int heads, int length, int head_size, bool causal) {
  launch_for_head_size(launch<64>, launch<128>, q, k, v, out, head_size, {heads, length, causal});
}
