// Lab: a matrix of 4-bit weights times a vector. A warp owns several rows, so that each load of `x`
// serves them all.
#include <cuda_fp16.h>

#include <cstdint>

#include "reduce.cuh"

constexpr int kGroupSize = 128;
constexpr int kZeroCode = 8;
constexpr int kCodesPerWord = 8;
constexpr int kChunk = 32;  // The columns that a lane takes at a time. They are all in one group.

constexpr int kWarpSize = 32;
constexpr int kWarps = 4;
constexpr int kRowsPerWarp = 4;

// One chunk of a row is one load of 16 bytes, and one chunk of `x` is four.
struct alignas(16) Codes {
  uint32_t words[kChunk / kCodesPerWord];
};
struct alignas(16) Inputs {
  __half elements[kChunk];
};

// The sum of a chunk's terms, before the scale.
__device__ float dot(Codes codes, Inputs inputs) {
  float sum = 0.0f;
#pragma unroll
  for (int i = 0; i < kChunk; ++i) {
    const int code = (codes.words[i / kCodesPerWord] >> (i % kCodesPerWord * 4)) & 15;
    sum += (code - kZeroCode) * __half2float(inputs.elements[i]);
  }
  return sum;
}

__global__ void gemv(const Codes* weights, const __half* scales, const Inputs* x, float* y,
                     int rows, int cols) {
  const int lane = threadIdx.x;
  const int first_row = (blockIdx.x * kWarps + threadIdx.y) * kRowsPerWarp;
  const int chunks = cols / kChunk;
  const int groups = (cols + kGroupSize - 1) / kGroupSize;

  float sums[kRowsPerWarp] = {};
  for (int chunk = lane; chunk < chunks; chunk += kWarpSize) {
    const Inputs inputs = x[chunk];
#pragma unroll
    for (int i = 0; i < kRowsPerWarp; ++i) {
      // A row past the end repeats the last one, and is not stored. With no branch between them,
      // the loads of all the rows can be in flight together.
      const int row = min(first_row + i, rows - 1);
      const float scale = __half2float(scales[row * groups + chunk * kChunk / kGroupSize]);
      sums[i] += scale * dot(weights[row * chunks + chunk], inputs);
    }
  }

  const auto add = [](float a, float b) { return a + b; };
#pragma unroll
  for (int i = 0; i < kRowsPerWarp; ++i) {
    const float total = reduce::across_lanes<kWarpSize>(sums[i], add);
    if (lane == 0 && first_row + i < rows) y[first_row + i] = total;
  }
}

// `weights` has two codes in each byte, and `scales` one scale for each 128 codes of a row.
extern "C" void launch_gemv(const uint8_t* weights, const __half* scales, const __half* x, float* y,
                            int rows, int cols) {
  if (rows == 0) return;
  constexpr int kRowsPerBlock = kWarps * kRowsPerWarp;
  gemv<<<(rows + kRowsPerBlock - 1) / kRowsPerBlock, dim3(kWarpSize, kWarps)>>>(
      reinterpret_cast<const Codes*>(weights), scales, reinterpret_cast<const Inputs*>(x), y, rows,
      cols);
}
