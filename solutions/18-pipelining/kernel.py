"""Lesson 18: lesson 17's product, with the tiles of later steps already on their way."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

TILE = 64
DEPTH = 16
NUM_WARPS = 8


@triton.jit
def load_tile(matrix: tl.tensor, rows: int, cols: int, row: tl.tensor, col: tl.tensor) -> tl.tensor:
    """The elements of a rows x cols matrix in the rows `row` and the columns `col`."""
    # [guard load_mask]
    mask = (row[:, None] < rows) & (col[None, :] < cols)
    return tl.load(matrix + row[:, None] * cols + col[None, :], mask=mask, other=0.0)


@triton.jit(do_not_specialize=["m"])  # m is never a stride, so one kernel can serve every m.
def matmul(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    m: int,
    n: int,
    k: int,
    TILE: tl.constexpr,
    DEPTH: tl.constexpr,
) -> None:
    row = tl.program_id(1) * TILE + tl.arange(0, TILE)
    col = tl.program_id(0) * TILE + tl.arange(0, TILE)
    sums = tl.zeros((TILE, TILE), dtype=tl.float32)

    # REPAIR: this loop gives the right sums, but the compiler cannot pipeline it.
    # [repair loop]
    for first_k in range(0, k, DEPTH):
        depth = first_k + tl.arange(0, DEPTH)
        a_tile = load_tile(a, m, k, row, depth)
        b_tile = load_tile(b, k, n, depth, col)
        sums = tl.dot(a_tile, b_tile, sums, input_precision="ieee")
    # [end]

    # [guard store_mask]
    mask = (row[:, None] < m) & (col[None, :] < n)
    tl.store(c + row[:, None] * n + col[None, :], sums, mask=mask)


def launch_matmul_staged(
    a: Tensor, b: Tensor, c: Tensor, m: int, n: int, k: int, stages: int
) -> None:
    """`stages` is 2, 3 or 4: the number of steps whose tiles have room in shared memory."""
    # TODO: the value that gives a ring of that many stages. The TTGIR shows the ring.
    # [blank stages]
    num_stages = stages + 1

    grid = (triton.cdiv(n, TILE), triton.cdiv(m, TILE))
    matmul[grid](a, b, c, m, n, k, TILE, DEPTH, num_warps=NUM_WARPS, num_stages=num_stages)


def launch_matmul(a: Tensor, b: Tensor, c: Tensor, m: int, n: int, k: int) -> None:
    launch_matmul_staged(a, b, c, m, n, k, stages=2)
