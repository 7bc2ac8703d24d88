// For library baselines: row-major matrices through cuBLAS. It is column-major, so it is asked for
// the transpose of each result, as in C' = B' A'.
#pragma once

#include <cublas_v2.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <cstdlib>

namespace library {

constexpr float kOne = 1.0f;
constexpr float kZero = 0.0f;

inline void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  std::fprintf(stderr, "cuBLAS error: %s\n", cublasGetStatusString(status));
  std::exit(1);
}

// Kept between calls, so that only the first pays for it.
inline cublasHandle_t cublas() {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) check(cublasCreate(&handle));
  return handle;
}

inline void transpose(const float* in, float* out, int rows, int cols) {
  check(cublasSgeam(cublas(), CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, &kOne, in, cols, &kZero, out,
                    rows, out, rows));
}

// The default math mode does not use TF32.
inline void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  check(cublasSgemm(cublas(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &kOne, b, n, a, k, &kZero, c, n));
}

// The sums are floats.
inline void matmul(const __half* a, const __half* b, __half* c, int m, int n, int k) {
  check(cublasGemmEx(cublas(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &kOne, b, CUDA_R_16F, n, a,
                     CUDA_R_16F, k, &kZero, c, CUDA_R_16F, n, CUBLAS_COMPUTE_32F,
                     CUBLAS_GEMM_DEFAULT));
}

}  // namespace library
