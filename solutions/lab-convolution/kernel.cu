// Lab: a 2-D convolution. A block loads a tile and its halo into shared memory, and computes the
// tile's results from there.

constexpr int kTile = 32;      // A block's tile has kTile x kTile pixels.
constexpr int kBlockRows = 8;  // Its 32 x 8 threads compute four rows each.
constexpr int kMaxSide = 7;

// All the threads of a warp read the same weight at the same time.
__constant__ float filter[kMaxSide * kMaxSide];

// The radius is a constant, so that the loops over the filter can be unrolled.
template <int kRadius>
__global__ void convolution(const float* in, float* out, int height, int width) {
  constexpr int kSide = 2 * kRadius + 1;
  constexpr int kTileWithHalo = kTile + 2 * kRadius;
  __shared__ float tile[kTileWithHalo][kTileWithHalo];

  const int first_row = blockIdx.y * kTile;
  const int first_col = blockIdx.x * kTile;

  for (int y = threadIdx.y; y < kTileWithHalo; y += kBlockRows) {
    for (int x = threadIdx.x; x < kTileWithHalo; x += kTile) {
      const int row = first_row + y - kRadius;
      const int col = first_col + x - kRadius;
      const bool exists = row >= 0 && row < height && col >= 0 && col < width;
      tile[y][x] = exists ? in[row * width + col] : 0.0f;
    }
  }
  __syncthreads();  // No thread reads a neighbour before another warp has loaded it.

  const int x = threadIdx.x;
  for (int y = threadIdx.y; y < kTile; y += kBlockRows) {
    if (first_row + y >= height || first_col + x >= width) return;
    float sum = 0.0f;
#pragma unroll
    for (int i = 0; i < kSide; ++i) {
#pragma unroll
      for (int j = 0; j < kSide; ++j) sum += filter[i * kSide + j] * tile[y + i][x + j];
    }
    out[(first_row + y) * width + first_col + x] = sum;
  }
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

// `weights` is a square of side 2 * radius + 1. All three arrays are in device memory.
extern "C" void launch_convolution(const float* in, const float* weights, float* out, int height,
                                   int width, int radius) {
  if (height == 0 || width == 0) return;
  const int side = 2 * radius + 1;
  const size_t bytes = side * side * sizeof(float);
  cudaMemcpyToSymbolAsync(filter, weights, bytes, 0, cudaMemcpyDeviceToDevice);

  const dim3 block(kTile, kBlockRows);
  const dim3 grid(divide_up(width, kTile), divide_up(height, kTile));
  if (radius == 0) convolution<0><<<grid, block>>>(in, out, height, width);
  if (radius == 1) convolution<1><<<grid, block>>>(in, out, height, width);
  if (radius == 2) convolution<2><<<grid, block>>>(in, out, height, width);
  if (radius == 3) convolution<3><<<grid, block>>>(in, out, height, width);
}
