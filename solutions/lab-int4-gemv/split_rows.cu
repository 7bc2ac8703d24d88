// A warp takes 1024 columns of eight rows, and adds its sums to `y` with atomics. The 8 is taken
// off once for each chunk, through the sum of the chunk's `x`.
#include <cuda_fp16.h>

#include <cstdint>

#define ROWS 8

__global__ void gemv(const uint4* weights, const __half* scales, const float4* x, float* y,
                     int rows, int cols) {
  const int chunk = blockIdx.y * 32 + threadIdx.x;
  const bool exists = chunk < cols / 32;
  float inputs[32] = {}, input_sum = 0.0f;
  for (int part = 0; part < 4 && exists; ++part) {
    const float4 loaded = x[chunk * 4 + part];
    for (int i = 0; i < 8; ++i) input_sum += inputs[part * 8 + i] = ((const __half*)&loaded)[i];
  }
  for (int row = blockIdx.x * ROWS; row < min((blockIdx.x + 1) * ROWS, rows); ++row) {
    float sum = 0.0f;
    if (exists) {
      const uint4 loaded = weights[row * (cols / 32) + chunk];
      const unsigned words[] = {loaded.x, loaded.y, loaded.z, loaded.w};
      for (int i = 0; i < 32; ++i) sum += (words[i / 8] >> i % 8 * 4 & 15) * inputs[i];
      sum = (sum - 8 * input_sum) * float(scales[row * ((cols + 127) / 128) + chunk / 4]);
    }
    for (int bit = 1; bit < 32; bit *= 2) sum += __shfl_xor_sync(~0u, sum, bit);
    if (threadIdx.x == 0) atomicAdd(&y[row], sum);
  }
}

extern "C" void launch_gemv(const uint8_t* weights, const __half* scales, const __half* x, float* y,
                            int rows, int cols) {
  if (rows == 0) return;
  cudaMemsetAsync(y, 0, rows * sizeof(float));
  const dim3 grid((rows - 1) / ROWS + 1, (cols - 1) / 1024 + 1);
  gemv<<<grid, 32>>>((const uint4*)weights, scales, (const float4*)x, y, rows, cols);
}
