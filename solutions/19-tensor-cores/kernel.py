"""Lesson 19: c = a b in halves, or relu(a b + bias) if there is a bias."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

DEPTH = 32  # The number of depths in one step.


@triton.jit
def load_tile(matrix: tl.tensor, rows: int, cols: int, row: tl.tensor, col: tl.tensor) -> tl.tensor:
    """The elements of a rows x cols matrix in the rows `row` and the columns `col`."""
    # [guard load_mask]
    mask = (row[:, None] < rows) & (col[None, :] < cols)
    return tl.load(matrix + row[:, None] * cols + col[None, :], mask=mask, other=0.0)


@triton.jit
def epilogue(sums: tl.tensor, bias: tl.tensor, col: tl.tensor, n: int) -> tl.tensor:
    """The halves that c holds in the columns `col`, given the finished sums. `bias` may be None."""
    # TODO: the body. Round only once.
    # [blank epilogue]
    if bias is not None:
        biases = tl.load(bias + col, mask=col < n).to(tl.float32)
        sums = tl.maximum(sums + biases[None, :], 0.0)
    return sums.to(tl.float16)
    # [end]


@triton.jit(do_not_specialize=["m"])  # m is never a stride, so one kernel can serve every m.
def matmul(
    a: tl.tensor,
    b: tl.tensor,
    bias: tl.tensor,
    c: tl.tensor,
    m: int,
    n: int,
    k: int,
    TILE: tl.constexpr,
    DEPTH: tl.constexpr,
) -> None:
    row = tl.program_id(1) * TILE + tl.arange(0, TILE)
    col = tl.program_id(0) * TILE + tl.arange(0, TILE)

    # TODO: the sums of the output tile, before the first step.
    # [blank sums]
    sums = tl.zeros((TILE, TILE), dtype=tl.float32)

    for first_k in range(0, k, DEPTH):
        depth = first_k + tl.arange(0, DEPTH)
        a_tile = load_tile(a, m, k, row, depth)
        b_tile = load_tile(b, k, n, depth, col)
        # TODO: the sums after this step, from the tensor cores.
        # [blank multiply]
        sums = tl.dot(a_tile, b_tile, sums)

    # [guard store_mask]
    mask = (row[:, None] < m) & (col[None, :] < n)
    tl.store(c + row[:, None] * n + col[None, :], epilogue(sums, bias, col, n), mask=mask)


def launch_matmul_tiled(
    a: Tensor, b: Tensor, bias: Tensor | None, c: Tensor, m: int, n: int, k: int, tile: int
) -> None:
    """`tile` is 32, 64 or 128. Triton's defaults give four warps, and lesson 18's pipeline."""
    grid = (triton.cdiv(n, tile), triton.cdiv(m, tile))
    matmul[grid](a, b, bias, c, m, n, k, TILE=tile, DEPTH=DEPTH)


def launch_matmul_half(
    a: Tensor, b: Tensor, bias: Tensor | None, c: Tensor, m: int, n: int, k: int
) -> None:
    launch_matmul_tiled(a, b, bias, c, m, n, k, tile=64)
