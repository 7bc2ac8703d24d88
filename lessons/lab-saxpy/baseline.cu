#include "library_cublas.cuh"

extern "C" void launch_saxpy(float a, const float* x, float* y, int n) {
  library::check(cublasSaxpy(library::cublas(), n, &a, x, 1, y, 1));
}
