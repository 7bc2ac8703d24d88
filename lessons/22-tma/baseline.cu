#include "library_cublas.cuh"

extern "C" void launch_transpose(const float* in, float* out, int rows, int cols) {
  library::transpose(in, out, rows, cols);
}
