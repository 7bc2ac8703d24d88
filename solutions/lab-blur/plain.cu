// One thread for each row, and no use of the strides.
#include <cstdint>

__global__ void blur(const uint8_t* in, uint8_t* out, int height, int width, int radius) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= height) return;
  for (int col = 0; col < width; ++col) {
    int red = 0, green = 0, blue = 0, count = 0;
    for (int y = row - radius; y <= row + radius; ++y) {
      for (int x = col - radius; x <= col + radius; ++x) {
        if (y < 0 || y >= height || x < 0 || x >= width) continue;
        red += in[(y * width + x) * 3];
        green += in[(y * width + x) * 3 + 1];
        blue += in[(y * width + x) * 3 + 2];
        ++count;
      }
    }
    out[(row * width + col) * 3] = (red + count / 2) / count;
    out[(row * width + col) * 3 + 1] = (green + count / 2) / count;
    out[(row * width + col) * 3 + 2] = (blue + count / 2) / count;
  }
}

extern "C" void launch_blur(const uint8_t* in, size_t, uint8_t* out, size_t, int height, int width,
                            int radius) {
  blur<<<height / 64 + 1, 64>>>(in, out, height, width, radius);
}
