// Lesson 06: scale each row of a matrix, and add a bias to each column.
//   out[row][column] = x[row][column] * scale[row] + bias[column]
#include <cstddef>

constexpr int kTileColumns = 32;
constexpr int kTileRows = 8;

// A stride is the number of elements from the start of one row to the start of the next.
__global__ void scale_and_bias(const float* x, size_t x_stride, const float* scale,
                               const float* bias, float* out, size_t out_stride, int rows,
                               int columns) {
  // TODO: this thread's row and column. `block`, below, gives the shape of a block.
  const int row = /*[blank row]*/ blockIdx.y * blockDim.y + threadIdx.y /*[end]*/;
  const int column = /*[blank column]*/ blockIdx.x * blockDim.x + threadIdx.x /*[end]*/;

  // TODO: true for exactly those threads that have an element.
  const bool mask = /*[blank mask]*/ row < rows && column < columns /*[end]*/;

  /*[guard store]*/ if (mask) /*[end]*/ {
    // TODO: load, compute and store that element.
    /*[blank element]*/ out[row * out_stride + column] =
        x[row * x_stride + column] * scale[row] + bias[column]; /*[end]*/
  }
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

// `scale` has one float for each row, and `bias` one for each column.
extern "C" void launch_scale_and_bias(const float* x, size_t x_stride, const float* scale,
                                      const float* bias, float* out, size_t out_stride, int rows,
                                      int columns) {
  /*[guard empty]*/ if (rows == 0 || columns == 0) return; /*[end]*/
  const dim3 block(kTileColumns, kTileRows);

  // TODO: a dim3 with the fewest tiles that cover the matrix.
  const dim3 grid = /*[blank grid]*/ dim3(divide_up(columns, kTileColumns), divide_up(rows, kTileRows)) /*[end]*/;

  scale_and_bias<<<grid, block>>>(x, x_stride, scale, bias, out, out_stride, rows, columns);
}
