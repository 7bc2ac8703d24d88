// Lesson 13: `in` has `rows` rows of `cols` floats, and `out` has `cols` rows of `rows`.

constexpr int kTile = 32;      // A block's tile has kTile x kTile elements.
constexpr int kBlockRows = 8;  // Its 32 x 8 threads cover the tile in four iterations.

__global__ void transpose(const float* in, float* out, int rows, int cols) {
  // TODO: the stride of the shared tile: the floats from one of its rows to the next.
  __shared__ float tile[kTile][/*[blank stride]*/ ______ /*[end]*/];

  const int first_row = blockIdx.y * kTile;  // The tile's first row and column, in `in`.
  const int first_col = blockIdx.x * kTile;
  const int x = threadIdx.x;

#pragma unroll
  for (int iteration = 0; iteration < kTile / kBlockRows; ++iteration) {
    const int y = iteration * kBlockRows + threadIdx.y;
    /*[guard in_mask]*/ if (first_row + y < rows && first_col + x < cols) /*[end]*/ {
      tile[y][x] = in[(first_row + y) * cols + first_col + x];
    }
  }

  // TODO: the statement that must come between the two loops.
  /*[blank meet]*/ ______ /*[end]*/

#pragma unroll
  for (int iteration = 0; iteration < kTile / kBlockRows; ++iteration) {
    const int y = iteration * kBlockRows + threadIdx.y;
    // TODO: define `out_row` and `out_col`: the element of `out` that this thread writes now.
    /*[blank position]*/ ______ /*[end]*/

    // TODO: whether that element exists.
    if (/*[blank out_mask]*/ ______ /*[end]*/) {
      // TODO: write it.
      /*[blank store]*/ ______ /*[end]*/
    }
  }
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

extern "C" void launch_transpose(const float* in, float* out, int rows, int cols) {
  if (rows == 0 || cols == 0) return;
  const dim3 grid(divide_up(cols, kTile), divide_up(rows, kTile));
  transpose<<<grid, dim3(kTile, kBlockRows)>>>(in, out, rows, cols);
}
