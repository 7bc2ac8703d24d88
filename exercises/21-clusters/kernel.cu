// Lesson 21: the softmax of long rows, each read once. A cluster of blocks owns one row, and each
// of its blocks keeps one slice of that row in shared memory.
#include "hopper_cluster.cuh"
#include "reduce.cuh"

constexpr int kThreads = 512;

// Combines one value from each thread of the cluster. Every thread calls it, and gets the result.
template <class Combine>
__device__ float across_cluster(float mine, Combine combine) {
  __shared__ float block_result;
  const hopper::Cluster cluster{};
  const float ours = reduce::across_block<kThreads>(mine, combine);
  if (threadIdx.x == 0) block_result = ours;

  // TODO: combine the `block_result` of every block in the cluster, and return that.
  ______
}

__global__ void softmax(const float* x, float* out, int cols, int slice_cols) {
  extern __shared__ float slice[];  // Room for slice_cols floats.
  const hopper::Cluster cluster{};

  // TODO: define `row` and `first_col`: where this block's slice begins.
  ______

  // The last slices of a row may be short, or empty.
  const int count = min(slice_cols, cols - first_col);
  const size_t start = static_cast<size_t>(row) * cols + first_col;

  float my_max = -INFINITY;
#pragma unroll 8
  for (int i = threadIdx.x; i < count; i += kThreads) {
    slice[i] = x[start + i];
    my_max = fmaxf(my_max, slice[i]);
  }
  const float row_max = across_cluster(my_max, [](float a, float b) { return fmaxf(a, b); });

  // A thread uses only the elements that it has stored itself, so `slice` needs no barrier.
  float my_sum = 0.0f;
  for (int i = threadIdx.x; i < count; i += kThreads) {
    slice[i] = __expf(slice[i] - row_max);
    my_sum += slice[i];
  }
  const float scale = 1.0f / across_cluster(my_sum, [](float a, float b) { return a + b; });

  for (int i = threadIdx.x; i < count; i += kThreads) out[start + i] = slice[i] * scale;
}

// `num_ctas` is the number of blocks in a cluster, from 1 to 8. A slice has at most 57000 columns.
extern "C" void launch_softmax(const float* x, float* out, int rows, int cols, int num_ctas) {
  if (rows == 0 || cols == 0) return;
  const int slice_cols = (cols + num_ctas - 1) / num_ctas;
  const int slice_bytes = slice_cols * sizeof(float);
  // A block gets more than 48 KiB only if its kernel has asked for that.
  cudaFuncSetAttribute(softmax, cudaFuncAttributeMaxDynamicSharedMemorySize, slice_bytes);

  cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
  cudaLaunchConfig_t config = {};
  config.blockDim = kThreads;
  config.dynamicSmemBytes = slice_bytes;  // Dynamic shared memory.
  config.attrs = &attribute;
  config.numAttrs = 1;
  // TODO: set `config.gridDim`, and the x, y and z of `attribute.val.clusterDim`.
  ______
  cudaLaunchKernelEx(&config, softmax, x, out, cols, slice_cols);
}

// Starter 21-clusters, version 1.
