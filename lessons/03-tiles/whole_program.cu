// An application that uses the supplied tile.cuh: out = x * y, where y is the shorter and
// counts as 1 past its end.
#include <cstdio>
#include <cstdlib>

#include "../include/tile.cuh"

constexpr int kBlockSize = 512;
constexpr int kThreads = 128;

__global__ void multiply(const float* x, int n, const float* y, int y_length, float* out) {
  const auto offsets = tile::arange<kBlockSize, kThreads>(blockIdx.x * kBlockSize);
  const auto left = tile::load(x, offsets, offsets < n, 0.0f);
  const auto right = tile::load(y, offsets, offsets < y_length, 1.0f);
  const auto products = tile::map([](float a, float b) { return a * b; }, left, right);
  tile::store(out, offsets, products, offsets < n);
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

// 0, 1, 2, ... in managed memory, which both the host and the GPU may touch.
float* counting(int n) {
  float* data;
  check(cudaMallocManaged(&data, n * sizeof(float)));
  for (int i = 0; i < n; ++i) data[i] = i;
  return data;
}

int main() {
  const int n = 1300, y_length = 700;
  float *x = counting(n), *y = counting(y_length), *out = counting(n);

  multiply<<<(n + kBlockSize - 1) / kBlockSize, kThreads>>>(x, n, y, y_length, out);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());

  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += out[i] != (i < y_length ? i * i : i);
  std::printf("%d of %d products are wrong\n", wrong, n);

  check(cudaFree(x));
  check(cudaFree(y));
  check(cudaFree(out));
  return wrong != 0;
}
