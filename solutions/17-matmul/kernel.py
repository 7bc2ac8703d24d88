"""Lesson 17: c = a b, where a is m x k, b is k x n and c is m x n, all row-major."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

# TODO: the side of a program's output tile: the smallest that loads few enough bytes.
# [blank tile]
TILE = 64
DEPTH = 16  # The number of depths in one step.
NUM_WARPS = 8


@triton.jit
def load_tile(matrix: tl.tensor, rows: int, cols: int, row: tl.tensor, col: tl.tensor) -> tl.tensor:
    """The elements of a rows x cols matrix in the rows `row` and the columns `col`."""
    # TODO: the body. `row` and `col` each have one axis, and may reach past the matrix's edges.
    # [blank load]
    mask = (row[:, None] < rows) & (col[None, :] < cols)
    return tl.load(matrix + row[:, None] * cols + col[None, :], mask=mask, other=0.0)
    # [end]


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
    for first_k in range(0, k, DEPTH):
        depth = first_k + tl.arange(0, DEPTH)
        # TODO: add the terms at these depths to `sums`, with all the digits of a float.
        # [blank step]
        a_tile = load_tile(a, m, k, row, depth)
        b_tile = load_tile(b, k, n, depth, col)
        sums = tl.dot(a_tile, b_tile, sums, input_precision="ieee")
        # [end]

    # [guard store_mask]
    mask = (row[:, None] < m) & (col[None, :] < n)
    tl.store(c + row[:, None] * n + col[None, :], sums, mask=mask)


def launch_matmul(a: Tensor, b: Tensor, c: Tensor, m: int, n: int, k: int) -> None:
    grid = (triton.cdiv(n, TILE), triton.cdiv(m, TILE))
    # One stage: a step's tiles are loaded in that step. Lesson 18 adds more.
    matmul[grid](a, b, c, m, n, k, TILE, DEPTH, num_warps=NUM_WARPS, num_stages=1)
