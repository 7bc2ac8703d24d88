// The sums of the columns are the product of a row of ones with the matrix.
#include <vector>

#include "library_cublas.cuh"
#include "library_workspace.cuh"

extern "C" void launch_with(const float* x, float* out, int rows, int columns, int, int) {
  using namespace library;
  static Workspace<float> workspace;
  static int filled = 0;
  float* ones = workspace.reserve(rows);
  if (rows > filled) {
    cudaMemcpy(ones, std::vector<float>(rows, 1.0f).data(), rows * sizeof(float),
               cudaMemcpyHostToDevice);
    filled = rows;
  }
  check(
      cublasSgemv(cublas(), CUBLAS_OP_N, columns, rows, &kOne, x, columns, ones, 1, &kOne, out, 1));
}
