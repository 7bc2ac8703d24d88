#include "library_cublas.cuh"

extern "C" void launch_matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  library::matmul(a, b, c, m, n, k);
}
