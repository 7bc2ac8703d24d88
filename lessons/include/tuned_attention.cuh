// What the two tuned attention kernels share: the order of the work, the mask and the softmax.
//
// mma.sync and wgmma spread 16 rows of sums over a warp in the same way. A lane's element i lies in
// row lane / 4 + i / 2 % 2 * 8 and column i / 4 * 8 + lane % 4 * 2 + i % 2. So a lane has a part in
// two rows, and four neighbouring lanes hold those rows between them.
#pragma once

#include <cuda_fp16.h>

#include <cmath>

#include "tuned_aligned.cuh"

namespace tuned {

// The i-th of the elements that a lane has in its row 0 or 1.
__device__ constexpr int in_row(int row, int i) { return i / 2 * 4 + row * 2 + i % 2; }

// Q, K, V and the output are each `heads` matrices of `length` rows, one after another.
struct AttentionShape {
  int heads, length;
  bool causal;

  // Under the causal mask a late tile of queries has more keys than an early one. So there a job is
  // two tiles, one from each end, and all jobs are equally long.
  __host__ __device__ int jobs_per_head(int tile_rows) const {
    const int tiles = ceil_div(length, tile_rows);
    return causal ? ceil_div(tiles, 2) : tiles;
  }

  // Calls visit(head, first query) for each tile of this block's jobs. Blocks that run at the same
  // time work on few heads, whose keys and values then stay in the L2.
  template <int kTileRows, class Visit>
  __device__ void for_my_tiles(Visit visit) const {
    const int per_head = jobs_per_head(kTileRows);
#pragma unroll 1
    for (int job = blockIdx.x; job < heads * per_head; job += gridDim.x) {
      const int early = job % per_head;
      const int late = causal ? ceil_div(length, kTileRows) - 1 - early : early;
#pragma unroll 1
      for (int tile = late; tile >= 0; tile = tile == early ? -1 : early) {
        visit(job / per_head, tile * kTileRows);
      }
    }
  }

  // A query sees the keys before this one.
  __device__ int end_of_keys(int query) const { return causal ? min(query + 1, length) : length; }

  // Hides the keys that a query does not see, in a warp's scores for 16 queries.
  template <int kCount>
  __device__ void mask(float (&scores)[kCount], int first_query, int first_key) const {
    if (first_key + 2 * kCount <= end_of_keys(first_query)) return;
    const int lane = threadIdx.x % kWarpSize;
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      const int end = end_of_keys(first_query + lane / 4 + row * 8) - first_key - lane % 4 * 2;
#pragma unroll
      for (int i = 0; i < kCount / 2; ++i) {
        float& score = scores[in_row(row, i)];
        score = i / 2 * 8 + i % 2 < end ? score : -INFINITY;
      }
    }
  }
};

// The online softmax of a warp's 16 rows. The first scores of each row must not all be masked.
template <int kHeadSize>
class RunningSoftmax {
 public:
  // Turns scores into weights, in place. Call rescale() before adding their product to the output.
  template <int kCount>
  __device__ void exponentiate(float (&scores)[kCount]) {
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      float largest = scores[2 * row];
#pragma unroll
      for (int i = 1; i < kCount / 2; ++i) largest = fmaxf(largest, scores[in_row(row, i)]);
      largest = fmaxf(largest, __shfl_xor_sync(~0u, largest, 1));
      largest = fmaxf(largest, __shfl_xor_sync(~0u, largest, 2)) * kScale;

      const float offset = largest > offset_[row] + kSlack ? largest : offset_[row];
      factor_[row] = power_of_two(offset_[row] - offset);
      offset_[row] = offset;
      total_[row] *= factor_[row];
#pragma unroll
      for (int i = 0; i < kCount / 2; ++i) {
        float& score = scores[in_row(row, i)];
        score = power_of_two(fmaf(score, kScale, -offset));
        total_[row] += score;
      }
    }
  }

  // Brings the output so far to the scale of the latest weights.
  __device__ void rescale(float (&out)[kHeadSize / 2]) const {
    if (__all_sync(~0u, factor_[0] == 1.0f && factor_[1] == 1.0f)) return;
#pragma unroll
    for (int i = 0; i < kHeadSize / 2; ++i) out[i] *= factor_[i / 2 % 2];
  }

  // Divides the finished output by the sum of its weights.
  __device__ void normalise(float (&out)[kHeadSize / 2]) const {
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      float total = total_[row] + __shfl_xor_sync(~0u, total_[row], 1);
      total += __shfl_xor_sync(~0u, total, 2);
      const float inverse = __fdividef(1.0f, total);
#pragma unroll
      for (int i = 0; i < kHeadSize / 4; ++i) out[in_row(row, i)] *= inverse;
    }
  }

 private:
  // log2(e) / sqrt(head size): the hardware's exponential is to the base 2.
  static_assert(kHeadSize == 64 || kHeadSize == 128);
  static constexpr float kScale = M_LOG2E / (kHeadSize == 64 ? 8 : 8 * M_SQRT2);

  // Any offset gives the same softmax, as long as no weight overflows. So it follows the maximum
  // only when a weight would pass 2^kSlack, and most tiles need no rescaling.
  static constexpr float kSlack = 8.0f;

  // exp2f would add instructions for subnormal results, which round to zero as halves anyway.
  __device__ static float power_of_two(float exponent) {
    float result;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(exponent));
    return result;
  }

  float offset_[2] = {-INFINITY, -INFINITY};
  float total_[2] = {};  // Of this lane's weights only.
  float factor_[2] = {};
};

using LaunchAttention = void(const __half* q, const __half* k, const __half* v, __half* out,
                             AttentionShape shape);

// Calls the launcher for this head size, with aligned arrays that are not empty.
inline void launch_for_head_size(LaunchAttention* for_64, LaunchAttention* for_128, const __half* q,
                                 const __half* k, const __half* v, __half* out, int head_size,
                                 AttentionShape shape) {
  require(head_size == 64 || head_size == 128, "attention needs a head size of 64 or 128");
  const size_t rows = static_cast<size_t>(shape.heads) * shape.length;
  if (rows == 0) return;
  const AlignedMatrix<const __half> aligned_q(q, rows, head_size);
  const AlignedMatrix<const __half> aligned_k(k, rows, head_size);
  const AlignedMatrix<const __half> aligned_v(v, rows, head_size);
  const AlignedMatrix<__half> aligned_out(out, rows, head_size);
  LaunchAttention* launch = head_size == 64 ? for_64 : for_128;
  launch(aligned_q.data(), aligned_k.data(), aligned_v.data(), aligned_out.data(), shape);
}

}  // namespace tuned
