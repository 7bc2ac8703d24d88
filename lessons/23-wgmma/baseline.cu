#include "library_cublas.cuh"

extern "C" void launch_matmul_hopper(const __half* a, const __half* b, __half* c, int m, int n,
                                     int k) {
  library::matmul(a, b, c, m, n, k);
}
