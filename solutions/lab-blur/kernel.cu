// Lab: a box blur of an RGB image. Each thread computes one pixel.
#include <cstdint>

constexpr int kChannels = 3;
constexpr int kTileCols = 32;
constexpr int kTileRows = 8;

__global__ void blur(const uint8_t* in, size_t in_stride, uint8_t* out, size_t out_stride,
                     int height, int width, int radius) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= height || col >= width) return;

  // The part of the window that is inside the image. The loops then need no further test.
  const int top = max(row - radius, 0);
  const int bottom = min(row + radius, height - 1);
  const int left = max(col - radius, 0);
  const int right = min(col + radius, width - 1);

  int sums[kChannels] = {};
  for (int y = top; y <= bottom; ++y) {
    for (int x = left; x <= right; ++x) {
      const uint8_t* neighbour = in + y * in_stride + x * kChannels;
      for (int channel = 0; channel < kChannels; ++channel) sums[channel] += neighbour[channel];
    }
  }

  const int count = (bottom - top + 1) * (right - left + 1);
  uint8_t* pixel = out + row * out_stride + col * kChannels;
  for (int channel = 0; channel < kChannels; ++channel) {
    pixel[channel] = (sums[channel] + count / 2) / count;  // Rounds to the nearest.
  }
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

// A pixel is three bytes. A stride is the number of bytes from one row's start to the next.
extern "C" void launch_blur(const uint8_t* in, size_t in_stride, uint8_t* out, size_t out_stride,
                            int height, int width, int radius) {
  if (height == 0 || width == 0) return;
  const dim3 block(kTileCols, kTileRows);
  const dim3 grid(divide_up(width, kTileCols), divide_up(height, kTileRows));
  blur<<<grid, block>>>(in, in_stride, out, out_stride, height, width, radius);
}
