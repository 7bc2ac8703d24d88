// A block of eight warps keeps `x` in shared memory, and each warp takes one row.
#include <cuda_fp16.h>

#include <cstdint>

constexpr int kWarps = 8;

__global__ void gemv(const uint4* weights, const __half* scales, const __half2* x, float* y,
                     int rows, int cols) {
  extern __shared__ __half2 kept[];
  for (int i = threadIdx.x; i < cols / 2; i += blockDim.x) kept[i] = x[i];
  __syncthreads();
  const int row = blockIdx.x * kWarps + threadIdx.x / 32;
  if (row >= rows) return;
  float sum = 0.0f;
  for (int chunk = threadIdx.x % 32; chunk < cols / 32; chunk += 32) {
    const uint4 loaded = weights[row * (cols / 32) + chunk];
    const unsigned words[] = {loaded.x, loaded.y, loaded.z, loaded.w};
    const float scale = scales[row * ((cols + 127) / 128) + chunk / 4];
    for (int j = 0; j < 16; ++j) {
      const int byte = words[j / 4] >> j % 4 * 8 & 255;
      const float2 pair = __half22float2(kept[chunk * 16 + j]);
      sum += (byte % 16 - 8) * scale * pair.x + (byte / 16 - 8) * scale * pair.y;
    }
  }
  for (int bit = 1; bit < 32; bit *= 2) sum += __shfl_xor_sync(~0u, sum, bit);
  if (threadIdx.x % 32 == 0) y[row] = sum;
}

extern "C" void launch_gemv(const uint8_t* weights, const __half* scales, const __half* x, float* y,
                            int rows, int cols) {
  if (rows == 0) return;
  gemv<<<(rows - 1) / kWarps + 1, 32 * kWarps, cols * sizeof(__half)>>>(
      (const uint4*)weights, scales, (const __half2*)x, y, rows, cols);
}
