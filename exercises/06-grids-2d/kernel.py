"""Lesson 06: scale each row of a matrix, and add a bias to each column.

out[row][column] = x[row][column] * scale[row] + bias[column]
"""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

TILE_ROWS = 8
TILE_COLUMNS = 32


@triton.jit(do_not_specialize=["rows"])  # Only saves compiling time. Lesson 09 explains it.
def scale_and_bias(
    x: tl.tensor,
    x_stride: tl.int64,  # In elements, from the start of one row to the start of the next.
    scale: tl.tensor,
    bias: tl.tensor,
    out: tl.tensor,
    out_stride: tl.int64,
    rows: int,
    columns: int,
    TILE_ROWS: tl.constexpr,
    TILE_COLUMNS: tl.constexpr,
) -> None:
    """Axis 0 of the grid runs along a row, and axis 1 down a column."""
    # TODO: the numbers of this program's rows, with the shape (TILE_ROWS, 1).
    row = ______

    # TODO: the numbers of its columns, with the shape (1, TILE_COLUMNS).
    column = ______

    # TODO: true for exactly those positions of the tile that are in the matrix.
    mask = ______

    # TODO: load what the tile needs, and define `results`.
    ______

    tl.store(out + row * out_stride + column, results, mask=mask)


def launch_scale_and_bias(
    x: Tensor,
    x_stride: int,
    scale: Tensor,
    bias: Tensor,
    out: Tensor,
    out_stride: int,
    rows: int,
    columns: int,
) -> None:
    """`scale` has one float for each row, and `bias` one for each column."""
    # TODO: a pair of numbers: the fewest tiles that cover the matrix.
    grid = ______

    scale_and_bias[grid](
        x, x_stride, scale, bias, out, out_stride, rows, columns, TILE_ROWS, TILE_COLUMNS
    )


# Starter 06-grids-2d, version 1.
