// The matrix kernels through cuBLAS, as the lessons' baselines call it.
#include "entries.h"
#include "library_cublas.cuh"

void cublas_transpose(const float* in, float* out, int rows, int cols) {
  library::transpose(in, out, rows, cols);
}

void cublas_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  library::matmul(a, b, c, m, n, k);
}

void cublas_matmul_half(const __half* a, const __half* b, const __half* bias, __half* c, int m,
                        int n, int k) {
  if (bias) library::check(CUBLAS_STATUS_NOT_SUPPORTED);
  library::matmul(a, b, c, m, n, k);
}
