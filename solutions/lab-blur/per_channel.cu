// One thread for each channel of each pixel, with the channel on the grid's z axis. The loops test
// every neighbour, and the mean is a float.
#include <cstdint>

#define TILE 16

__global__ void blur(const uint8_t* in, size_t in_stride, uint8_t* out, size_t out_stride,
                     int height, int width, int radius) {
  const int row = blockIdx.y * TILE + threadIdx.y;
  const int col = blockIdx.x * TILE + threadIdx.x;
  if (row >= height || col >= width) return;
  float sum = 0.0f;
  int count = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      if (row + dy >= 0 && row + dy < height && col + dx >= 0 && col + dx < width) {
        sum += in[(row + dy) * in_stride + (col + dx) * 3 + blockIdx.z];
        ++count;
      }
    }
  }
  out[row * out_stride + col * 3 + blockIdx.z] = rintf(sum / count);
}

extern "C" void launch_blur(const uint8_t* in, size_t in_stride, uint8_t* out, size_t out_stride,
                            int height, int width, int radius) {
  const dim3 grid(width / TILE + 1, height / TILE + 1, 3);
  blur<<<grid, dim3(TILE, TILE)>>>(in, in_stride, out, out_stride, height, width, radius);
}
