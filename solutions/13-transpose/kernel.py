"""Lesson 13: `x` has `rows` rows of `cols` floats, and `out` has `cols` rows of `rows`."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

TILE_ELEMENTS = 1024

# TODO: how many rows of `x` a tile has. One warp's load should lie in one row of `x`, and one
# warp's store in one row of `out`.
# [blank shape]
TILE_ROWS = 32
TILE_COLS = TILE_ELEMENTS // TILE_ROWS


@triton.jit
def transpose(
    x: tl.tensor,
    out: tl.tensor,
    rows: int,
    cols: int,
    TILE_ROWS: tl.constexpr,
    TILE_COLS: tl.constexpr,
) -> None:
    row = tl.program_id(1) * TILE_ROWS + tl.arange(0, TILE_ROWS)  # Numbers of rows of `x`.
    col = tl.program_id(0) * TILE_COLS + tl.arange(0, TILE_COLS)
    # [guard in_mask]
    in_mask = (row[:, None] < rows) & (col[None, :] < cols)
    tile = tl.load(x + row[:, None] * cols + col[None, :], mask=in_mask)
    transposed = tl.trans(tile)  # Its shape is (TILE_COLS, TILE_ROWS).

    # TODO: the offset in `out` of each element of `transposed`.
    # [blank offsets]
    out_offsets = col[:, None] * rows + row[None, :]

    # TODO: which of those elements exist.
    # [blank out_mask]
    out_mask = (col[:, None] < cols) & (row[None, :] < rows)

    # [guard store] mask=out_mask
    tl.store(out + out_offsets, transposed, mask=out_mask)


def launch_transpose(x: Tensor, out: Tensor, rows: int, cols: int) -> None:
    grid = (triton.cdiv(cols, TILE_COLS), triton.cdiv(rows, TILE_ROWS))
    transpose[grid](x, out, rows, cols, TILE_ROWS, TILE_COLS)
