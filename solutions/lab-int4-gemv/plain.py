"""A plain 4-bit product: one program for each row, and a load of each kind for each weight."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 128


@triton.jit
def gemv(
    weights: tl.tensor,
    scales: tl.tensor,
    x: tl.tensor,
    y: tl.tensor,
    cols: int,
    BLOCK_SIZE: tl.constexpr,
) -> None:
    row = tl.program_id(0)
    sums = tl.zeros((BLOCK_SIZE,), dtype=tl.float32)
    for start in range(0, cols, BLOCK_SIZE):
        col = start + tl.arange(0, BLOCK_SIZE)
        mask = col < cols
        pairs = tl.load(weights + (row * cols + col) // 2, mask=mask, other=0).to(tl.int32)
        codes = (pairs >> (col % 2 * 4)) & 15
        scale = tl.load(scales + row * tl.cdiv(cols, 128) + col // 128, mask=mask, other=0.0)
        sums += (codes - 8).to(tl.float32) * scale * tl.load(x + col, mask=mask, other=0.0)
    tl.store(y + row, tl.sum(sums, axis=0))


def launch_gemv(
    weights: Tensor, scales: Tensor, x: Tensor, y: Tensor, rows: int, cols: int
) -> None:
    gemv[(rows,)](weights, scales, x, y, cols, BLOCK_SIZE)
