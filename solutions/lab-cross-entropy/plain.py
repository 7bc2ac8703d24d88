"""A plain cross-entropy: one loop for the maximum, one for the sum, and one for the gradient."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 1024


@triton.jit
def load_logits(row: tl.tensor, col: tl.tensor, cols: int) -> tl.tensor:
    return tl.load(row + col, mask=col < cols, other=-float("inf"))


@triton.jit
def summarise(row: tl.tensor, cols: int, BLOCK_SIZE: tl.constexpr) -> tuple[tl.tensor, tl.tensor]:
    """The row's maximum, and the sum of exp(logit - maximum)."""
    row_max = -float("inf")
    for start in range(0, cols, BLOCK_SIZE):
        values = load_logits(row, start + tl.arange(0, BLOCK_SIZE), cols)
        row_max = tl.maximum(row_max, tl.max(values, axis=0))
    row_sum = 0.0
    for start in range(0, cols, BLOCK_SIZE):
        values = load_logits(row, start + tl.arange(0, BLOCK_SIZE), cols)
        row_sum += tl.sum(tl.exp(values - row_max), axis=0)
    return row_max, row_sum


@triton.jit
def cross_entropy(
    logits: tl.tensor,
    targets: tl.tensor,
    losses: tl.tensor,
    gradient: tl.tensor,
    cols: int,
    BLOCK_SIZE: tl.constexpr,
) -> None:
    row = tl.program_id(0)
    logits_row = logits + row * cols
    gradient_row = gradient + row * cols
    target = tl.load(targets + row)

    if target < 0:
        tl.store(losses + row, 0.0)
        for start in range(0, cols, BLOCK_SIZE):
            col = start + tl.arange(0, BLOCK_SIZE)
            tl.store(gradient_row + col, 0.0, mask=col < cols)
        return

    row_max, row_sum = summarise(logits_row, cols, BLOCK_SIZE)
    # The target's probability may be 0 in a float, so its logarithm is simplified on paper.
    tl.store(losses + row, tl.log(row_sum) + (row_max - tl.load(logits_row + target)))

    scale = 1.0 / row_sum
    for start in range(0, cols, BLOCK_SIZE):
        col = start + tl.arange(0, BLOCK_SIZE)
        probabilities = tl.exp(load_logits(logits_row, col, cols) - row_max) * scale
        slopes = tl.where(col == target, probabilities - 1.0, probabilities)
        tl.store(gradient_row + col, slopes, mask=col < cols)


def launch_cross_entropy(
    logits: Tensor, targets: Tensor, losses: Tensor, gradient: Tensor, rows: int, cols: int
) -> None:
    cross_entropy[(rows,)](logits, targets, losses, gradient, cols, BLOCK_SIZE)
