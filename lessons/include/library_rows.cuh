// For library baselines: work on the rows of a matrix through CUB, one pass for each step. A matrix
// is given as a function from an element's index to its value.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_transform.cuh>
#include <cuda/std/functional>

#include "library_workspace.cuh"

namespace library {

struct Stored {
  const float* values;
  __device__ float operator()(unsigned index) const { return values[index]; }
};

struct RowStart {
  int cols;
  __host__ __device__ int operator()(int row) const { return row * cols; }
};

struct Larger {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

template <class Element, class Combine>
void reduce_rows(Element element, Combine combine, float identity, float* results, int rows,
                 int cols) {
  static Workspace<char> workspace;
  const auto in = thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(0), element);
  const auto starts =
      thrust::make_transform_iterator(thrust::counting_iterator<int>(0), RowStart{cols});
  size_t bytes = 0;
  const auto reduce = [&](void* scratch) {
    cub::DeviceSegmentedReduce::Reduce(scratch, bytes, in, results, rows, starts, starts + 1,
                                       combine, identity);
  };
  reduce(nullptr);  // Only asks for the size.
  reduce(workspace.reserve(bytes));
}

template <class Element, class T>
void store(Element element, T* out, int count) {
  cub::DeviceTransform::Transform(thrust::counting_iterator<unsigned>(0), out, count, element);
}

// exp(score - the row's maximum), over the row's total once that is known.
template <class Score>
struct Exponential {
  Score score;
  unsigned cols;
  const float* maxima;
  const float* totals;

  __device__ float operator()(unsigned index) const {
    const unsigned row = index / cols;
    const float term = __expf(score(index) - maxima[row]);
    return totals == nullptr ? term : term / totals[row];
  }
};

template <class Score, class T>
void softmax(Score score, T* out, int rows, int cols) {
  static Workspace<float> workspace;
  float* maxima = workspace.reserve(size_t{2} * rows);
  float* totals = maxima + rows;
  Exponential<Score> exponential{score, static_cast<unsigned>(cols), maxima, nullptr};
  reduce_rows(score, Larger{}, -INFINITY, maxima, rows, cols);
  reduce_rows(exponential, cuda::std::plus<float>{}, 0.0f, totals, rows, cols);
  exponential.totals = totals;
  store(exponential, out, rows * cols);
}

}  // namespace library
