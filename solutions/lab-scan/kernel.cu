// Lab: an inclusive prefix sum, in three steps: sum each tile, scan those totals, and then scan
// each tile, starting from the total of the tiles before it.
#include "reduce.cuh"

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;
constexpr int kThreads = 256;
constexpr int kWarps = kThreads / kWarpSize;
constexpr int kIterations = 4;  // A warp covers its part of a tile in this many requests.
constexpr int kTile = kThreads * kIterations;

// The sum of `value` over this lane and the lanes below it. The whole warp must call it.
__device__ int warp_scan(int value) {
  const int lane = threadIdx.x % kWarpSize;
#pragma unroll
  for (int distance = 1; distance < kWarpSize; distance *= 2) {
    const int below = __shfl_up_sync(kAllLanes, value, distance);
    if (lane >= distance) value += below;
  }
  return value;
}

// Each warp owns one unbroken part of its block's tile.
__device__ int offset_of(int iteration) {
  const int warp = threadIdx.x / kWarpSize;
  const int lane = threadIdx.x % kWarpSize;
  return blockIdx.x * kTile + (warp * kIterations + iteration) * kWarpSize + lane;
}

__device__ int load(const int* x, int n, int iteration) {
  return offset_of(iteration) < n ? x[offset_of(iteration)] : 0;
}

__global__ void sum_tiles(const int* x, int* totals, int n) {
  int total = 0;
#pragma unroll
  for (int iteration = 0; iteration < kIterations; ++iteration) total += load(x, n, iteration);
  total = reduce::across_block<kThreads>(total, [](int a, int b) { return a + b; });
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

// `out` may be `x`. With only one tile, `scanned_totals` is not read.
__global__ void scan_tiles(const int* x, int* out, const int* scanned_totals, int n) {
  __shared__ int warp_totals[kWarps];
  const int warp = threadIdx.x / kWarpSize;

  int values[kIterations];
#pragma unroll
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    values[iteration] = load(x, n, iteration);
  }

  int warp_total = 0;
#pragma unroll
  for (int& value : values) {
    value = warp_total + warp_scan(value);
    warp_total = __shfl_sync(kAllLanes, value, kWarpSize - 1);  // From the last lane to all.
  }
  if (threadIdx.x % kWarpSize == 0) warp_totals[warp] = warp_total;
  __syncthreads();  // No total is read before its warp has written it.

  int carry = blockIdx.x > 0 ? scanned_totals[blockIdx.x - 1] : 0;
  for (int earlier = 0; earlier < warp; ++earlier) carry += warp_totals[earlier];
#pragma unroll
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    if (offset_of(iteration) < n) out[offset_of(iteration)] = carry + values[iteration];
  }
}

// out[i] = x[0] + ... + x[i]. `scratch` has n + 1024 ints, for any use.
extern "C" void launch_scan(const int* x, int* out, int* scratch, int n) {
  if (n == 0) return;
  const int tiles = (n + kTile - 1) / kTile;
  int* totals = scratch;
  if (tiles > 1) {
    sum_tiles<<<tiles, kThreads>>>(x, totals, n);
    launch_scan(totals, totals, scratch + tiles, tiles);  // The same problem, kTile times smaller.
  }
  scan_tiles<<<tiles, kThreads>>>(x, out, totals, n);
}
