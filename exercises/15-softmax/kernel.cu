// Lesson 15: the softmax of each row. One block owns one row, which may be of any length.
// An element may be -INFINITY, but every row has at least one that is not.
#include "reduce.cuh"
#include "tile.cuh"

constexpr int kBlockSize = 1024;
constexpr int kThreads = 128;

// All that softmax needs to know about some elements of a row.
struct Summary {
  float max;  // The largest of them.
  float sum;  // Of exp(element - max).
};

// The summary of the elements of `a` and those of `b` together.
__device__ Summary merge(Summary a, Summary b) {
  // TODO: the body. `a.max`, `b.max` or both may be -INFINITY.
  ______
}

__device__ auto load_tile(const float* row, int start, int cols) {
  const auto offsets = tile::arange<kBlockSize, kThreads>(start);
  // TODO: what a slot past the end of the row holds.
  const float other = ______;
  return tile::load(row, offsets, offsets < cols, other);
}

__global__ void softmax(const float* x, float* out, int cols) {
  const float* x_row = x + size_t{blockIdx.x} * cols;  // size_t makes the product 64 bits.
  float* out_row = out + size_t{blockIdx.x} * cols;

  // TODO: define `mine`: the Summary of this thread's slots in all the tiles of the row.
  ______

  const Summary row = reduce::across_block<kThreads>(mine, merge);
  const float scale = 1.0f / row.sum;

  // TODO: the result for one element.
  const auto probability = [=](float value) {
    return ______;
  };
  for (int start = 0; start < cols; start += kBlockSize) {
    const auto offsets = tile::arange<kBlockSize, kThreads>(start);
    const auto results = tile::map(probability, load_tile(x_row, start, cols));
    tile::store(out_row, offsets, results, offsets < cols);
  }
}

extern "C" void launch_softmax(const float* x, float* out, int rows, int cols) {
  if (rows > 0 && cols > 0) softmax<<<rows, kThreads>>>(x, out, cols);
}

// Starter 15-softmax, version 1.
