// A box is separable: one kernel sums along the rows, and another sums those sums down the columns.
// Both use a flat grid, with one thread for each byte.
#include <cstdint>

__global__ void sum_across(const uint8_t* in, size_t stride, int* sums, int height, int width,
                           int radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= height * width * 3) return;
  const int row = i / 3 / width, col = i / 3 % width;
  int sum = 0;
  for (int x = max(col - radius, 0); x <= min(col + radius, width - 1); ++x) {
    sum += in[row * stride + x * 3 + i % 3];
  }
  sums[i] = sum;
}

__global__ void mean_down(const int* sums, uint8_t* out, size_t stride, int height, int width,
                          int radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= height * width * 3) return;
  const int row = i / (3 * width), byte = i % (3 * width), col = byte / 3;
  const int across = min(col + radius, width - 1) - max(col - radius, 0) + 1;
  int sum = 0, count = 0;
  for (int y = max(row - radius, 0); y <= min(row + radius, height - 1); ++y) {
    sum += sums[y * 3 * width + byte];
    count += across;
  }
  out[row * stride + byte] = (2 * sum + count) / (2 * count);
}

extern "C" void launch_blur(const uint8_t* in, size_t in_stride, uint8_t* out, size_t out_stride,
                            int height, int width, int radius) {
  const int bytes = height * width * 3;
  int* sums = nullptr;
  if (bytes == 0 || cudaMalloc(&sums, bytes * sizeof(int)) != cudaSuccess) return;
  sum_across<<<(bytes + 255) / 256, 256>>>(in, in_stride, sums, height, width, radius);
  mean_down<<<(bytes + 255) / 256, 256>>>(sums, out, out_stride, height, width, radius);
  cudaFree(sums);
}
