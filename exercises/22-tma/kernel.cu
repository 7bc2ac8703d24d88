// Lesson 22: a transpose in which TMA does all the loading and storing. `rows` and `cols` are
// multiples of 4, so that every row of both matrices starts on a multiple of 16 bytes.
#include <cassert>

#include "hopper_tma.cuh"

constexpr int kTile = 32;  // A tile's row is 128 bytes.
constexpr int kChunk = 4;  // The floats in 16 bytes.
constexpr int kThreads = kTile * kTile / kChunk;
constexpr int kTilesPerBlock = 4;  // They lie one below another in `in`.

// The swizzle depends on the address, and repeats every 1024 bytes.
struct alignas(1024) Tile {
  float cells[kTile * kTile];
};

// Describes a row-major matrix to TMA, for copies of one tile.
CUtensorMap map_of(const float* matrix, size_t rows, size_t cols) {
  // TODO: define three arrays: `sizes` and `strides` of cuuint64_t, and `box` of cuuint32_t.
  // Those are CUDA's names for unsigned integers of 64 and 32 bits.
  ______
  return hopper::encode_map(CU_TENSOR_MAP_DATA_TYPE_FLOAT32, matrix, sizes, strides, box,
                            CU_TENSOR_MAP_SWIZZLE_128B);
}

__device__ int cell_of(int row, int col) {
  // TODO: the index in `cells` at which TMA keeps this element of a tile.
  return ______;
}

// Each thread reads one chunk of a row, and writes it as a part of a column.
__device__ void transpose_tile(Tile& to, const Tile& from) {
  const int row = threadIdx.x % kTile;
  const int col = threadIdx.x / kTile * kChunk;
  assert(cell_of(row, col) % kChunk == 0 && "the swizzle moves whole chunks");
  const float4 chunk = *reinterpret_cast<const float4*>(&from.cells[cell_of(row, col)]);
  to.cells[cell_of(col, row)] = chunk.x;
  to.cells[cell_of(col + 1, row)] = chunk.y;
  to.cells[cell_of(col + 2, row)] = chunk.z;
  to.cells[cell_of(col + 3, row)] = chunk.w;
}

// `in` and `out` are the tensor maps of the two matrices.
// __grid_constant__ keeps a parameter where TMA can read it. No thread gets a copy of its own.
__global__ void transpose(const __grid_constant__ CUtensorMap in,
                          const __grid_constant__ CUtensorMap out, int rows) {
  __shared__ Tile in_tile, out_tile;
  __shared__ hopper::Barrier full;  // A phase ends when `in_tile` has been filled.
  const bool leader = threadIdx.x == 0;
  if (leader) full.init(1);
  hopper::publish_barriers();  // After this, every thread and TMA may use `full`.

  const int col = blockIdx.x * kTile;
  for (int step = 0; step < kTilesPerBlock; ++step) {
    const int row = (blockIdx.y * kTilesPerBlock + step) * kTile;
    if (row >= rows) break;

    // TODO: bring the tile of `in` whose corner is (row, col) into `in_tile`, and wait for it.
    ______

    transpose_tile(out_tile, in_tile);

    // TODO: send `out_tile` to its place in `out`. After this, both tiles will be used again.
    ______
  }
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

extern "C" void launch_transpose(const float* in, float* out, int rows, int cols) {
  if (rows == 0 || cols == 0) return;
  const dim3 grid(divide_up(cols, kTile), divide_up(rows, kTile * kTilesPerBlock));
  transpose<<<grid, kThreads>>>(map_of(in, rows, cols), map_of(out, cols, rows), rows);
}

// Starter 22-tma, version 1.
