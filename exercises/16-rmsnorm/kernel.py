"""Lesson 16: RMSNorm of each row, in half precision.

One program owns one row, of at most 32768 elements, and keeps it in registers as a single tile.
"""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

NUM_WARPS = 8


@triton.jit
def rmsnorm(
    x: tl.tensor, weight: tl.tensor, out: tl.tensor, cols: int, eps: float, BLOCK_SIZE: tl.constexpr
) -> None:
    row_start = tl.program_id(0).to(tl.int64) * cols
    x_row = x + row_start
    out_row = out + row_start
    col = tl.arange(0, BLOCK_SIZE)
    mask = col < cols

    # TODO: the row, ready to be squared and added up.
    values = ______

    # TODO: the one number by which every element of the row is multiplied.
    scale = ______

    # TODO: the row's results, as floats.
    results = ______

    tl.store(out_row + col, results.to(tl.float16), mask=mask)


def launch_rmsnorm(
    x: Tensor, weight: Tensor, out: Tensor, rows: int, cols: int, eps: float
) -> None:
    if cols == 0:
        return
    # TODO: the shortest tile that can hold a row.
    block_size = ______
    rmsnorm[(rows,)](x, weight, out, cols, eps, BLOCK_SIZE=block_size, num_warps=NUM_WARPS)


# Starter 16-rmsnorm, version 1.
