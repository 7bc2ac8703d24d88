// Two passes of CUB, with no fusion between them.
#include <cuda_fp16.h>

#include "library_rows.cuh"

struct Square {
  const __half* x;
  __device__ float operator()(unsigned index) const {
    const float value = x[index];
    return value * value;
  }
};

struct Normalise {
  const __half* weight;
  const float* squares;
  unsigned cols;
  float eps;

  __device__ __half operator()(__half value, unsigned index) const {
    return float{value} * rsqrtf(squares[index / cols] / cols + eps) * float{weight[index % cols]};
  }
};

extern "C" void launch_rmsnorm(const __half* x, const __half* weight, __half* out, int rows,
                               int cols, float eps) {
  static library::Workspace<float> workspace;
  float* squares = workspace.reserve(rows);
  library::reduce_rows(Square{x}, cuda::std::plus<float>{}, 0.0f, squares, rows, cols);
  const auto inputs = cuda::std::make_tuple(x, thrust::counting_iterator<unsigned>(0));
  cub::DeviceTransform::Transform(inputs, out, rows * cols,
                                  Normalise{weight, squares, static_cast<unsigned>(cols), eps});
}
