// Lesson 08: time a vector add honestly, and say what the time means.
#include <cstddef>

constexpr int kThreads = 256;  // In each block.

__global__ void add(const float* x, const float* y, float* out, int n) {
  const int offset = blockIdx.x * blockDim.x + threadIdx.x;
  if (offset < n) out[offset] = x[offset] + y[offset];
}

extern "C" void launch_add(const float* x, const float* y, float* out, int n) {
  if (n > 0) add<<<(n + kThreads - 1) / kThreads, kThreads>>>(x, y, out, n);
}

// Asks the runtime for the size of the L2 cache.
extern "C" int l2_cache_bytes() {
  int bytes = 0;
  cudaDeviceGetAttribute(&bytes, cudaDevAttrL2CacheSize, 0);
  return bytes;
}

// The time of one `launch_add` on data that is not in the L2 cache. The kernel may never have
// run, and the arrays may fit in that cache. `spare` is device memory twice the size of the cache,
// which you may overwrite.
extern "C" float time_add(const float* x, const float* y, float* out, int n, char* spare,
                          size_t spare_bytes) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float milliseconds = 0.0f;

  // TODO: several statements, which measure with the two events and set `milliseconds`.
  ______

  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return milliseconds;
}

// The bandwidth of a vector add of n elements that took this long. n may be the largest int.
extern "C" double gigabytes_per_second(int n, int element_bytes, double milliseconds) {
  // TODO: an expression.
  return ______;
}

// The least time in which any kernel can move these bytes and do these operations on this GPU.
extern "C" double least_milliseconds(double bytes, double flops, double peak_gigabytes_per_second,
                                     double peak_teraflops_per_second) {
  // TODO: an expression. `fmin` and `fmax` are available.
  return ______;
}

// Starter 08-bandwidth, version 2.
