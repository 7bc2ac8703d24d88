"""Lesson 15: the softmax of each row. One program owns one row, which may be of any length.

An element may be minus infinity, but every row has at least one that is not.
"""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 1024


@triton.jit
def merge(
    max_a: tl.tensor, sum_a: tl.tensor, max_b: tl.tensor, sum_b: tl.tensor
) -> tuple[tl.tensor, tl.tensor]:
    """The summary of the elements of a and those of b together. On tiles, it works elementwise.

    A summary is two floats: the largest element, and the sum of exp(element - largest).
    """
    # TODO: the body. `max_a`, `max_b` or both may be minus infinity.
    ______


@triton.jit
def load_tile(row: tl.tensor, start: int, cols: int, BLOCK_SIZE: tl.constexpr) -> tl.tensor:
    offsets = start + tl.arange(0, BLOCK_SIZE)
    # TODO: what the tile holds past the end of the row.
    return tl.load(row + offsets, mask=offsets < cols, other=______)


@triton.jit
def softmax(x: tl.tensor, out: tl.tensor, cols: int, BLOCK_SIZE: tl.constexpr) -> None:
    row_start = tl.program_id(0).to(tl.int64) * cols
    x_row = x + row_start
    out_row = out + row_start

    # TODO: define the tiles `maxima` and `sums`. Their element i is the summary of the elements
    # i, i + BLOCK_SIZE, i + 2 * BLOCK_SIZE and so on of the row.
    ______

    row_max, row_sum = tl.reduce((maxima, sums), axis=0, combine_fn=merge)
    scale = 1.0 / row_sum

    for start in range(0, cols, BLOCK_SIZE):
        offsets = start + tl.arange(0, BLOCK_SIZE)
        values = load_tile(x_row, start, cols, BLOCK_SIZE)
        # TODO: the results for these elements.
        probabilities = ______
        tl.store(out_row + offsets, probabilities, mask=offsets < cols)


def launch_softmax(x: Tensor, out: Tensor, rows: int, cols: int) -> None:
    if cols > 0:
        softmax[(rows,)](x, out, cols, BLOCK_SIZE=BLOCK_SIZE)


# Starter 15-softmax, version 1.
