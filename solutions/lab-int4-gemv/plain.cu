// A warp for each row, and one byte at a time for each lane.
#include <cuda_fp16.h>

#include <cstdint>

__global__ void gemv(const uint8_t* weights, const __half* scales, const __half* x, float* y,
                     int cols) {
  const int row = blockIdx.x, groups = (cols + 127) / 128;
  float sum = 0.0f;
  for (int j = threadIdx.x; j < cols / 2; j += 32) {
    const int byte = weights[row * (cols / 2) + j];
    const float scale = scales[row * groups + j / 64];
    sum += scale * ((byte % 16 - 8) * float(x[2 * j]) + (byte / 16 - 8) * float(x[2 * j + 1]));
  }
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  if (threadIdx.x == 0) y[row] = sum;
}

extern "C" void launch_gemv(const uint8_t* weights, const __half* scales, const __half* x, float* y,
                            int rows, int cols) {
  if (rows > 0) gemv<<<rows, 32>>>(weights, scales, x, y, cols);
}
