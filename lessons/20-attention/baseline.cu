// Attention as separate library calls: cuBLAS for the two products, and CUB for the softmax. The
// scores go through global memory, a few heads at a time.
#include <algorithm>
#include <cmath>

#include "library_cublas.cuh"
#include "library_rows.cuh"

constexpr int64_t kScoresAtOnce = 1 << 27;

struct MaskedScore {
  const float* scores;
  unsigned length;
  bool causal;

  __device__ float operator()(unsigned index) const {
    return causal && index % length > index / length % length ? -INFINITY : scores[index];
  }
};

extern "C" void launch_attention(const __half* q, const __half* k, const __half* v, __half* out,
                                 int heads, int length, int head_size, bool causal) {
  using namespace library;
  static Workspace<float> score_space;
  static Workspace<__half> weight_space;
  const int64_t square = int64_t{length} * length;
  const int64_t head = int64_t{length} * head_size;
  const int at_once = std::clamp<int64_t>(kScoresAtOnce / square, 1, heads);
  float* scores = score_space.reserve(at_once * square);
  __half* weights = weight_space.reserve(at_once * square);
  const float scale = 1 / std::sqrt(static_cast<float>(head_size));

  for (int first = 0; first < heads; first += at_once) {
    const int count = std::min(at_once, heads - first);
    check(cublasGemmStridedBatchedEx(
        cublas(), CUBLAS_OP_T, CUBLAS_OP_N, length, length, head_size, &scale, k + first * head,
        CUDA_R_16F, head_size, head, q + first * head, CUDA_R_16F, head_size, head, &kZero, scores,
        CUDA_R_32F, length, square, count, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    softmax(MaskedScore{scores, static_cast<unsigned>(length), causal}, weights, count * length,
            length);
    check(cublasGemmStridedBatchedEx(cublas(), CUBLAS_OP_N, CUBLAS_OP_N, head_size, length, length,
                                     &kOne, v + first * head, CUDA_R_16F, head_size, head, weights,
                                     CUDA_R_16F, length, square, &kZero, out + first * head,
                                     CUDA_R_16F, head_size, head, count, CUBLAS_COMPUTE_32F,
                                     CUBLAS_GEMM_DEFAULT));
  }
}
