"""Lab: a matrix of 4-bit weights times a vector.

A chunk is 16 bytes of one row: 32 weights, which have the same scale. A program owns several rows,
so that one load of `x` serves them all.
"""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

TILE_ROWS = 4
TILE_CHUNKS = 32  # One for each thread of the program's only warp.


@triton.jit(do_not_specialize=["rows", "chunks"])
def gemv(
    weights: tl.tensor,
    scales: tl.tensor,
    x: tl.tensor,
    y: tl.tensor,
    rows: int,
    chunks: int,  # In one row.
    TILE_ROWS: tl.constexpr,
    TILE_CHUNKS: tl.constexpr,
) -> None:
    row = tl.program_id(0) * TILE_ROWS + tl.arange(0, TILE_ROWS)
    groups = tl.cdiv(chunks, 4)

    sums = tl.zeros((TILE_ROWS, TILE_CHUNKS), dtype=tl.float32)
    for first in range(0, chunks, TILE_CHUNKS):
        chunk = first + tl.arange(0, TILE_CHUNKS)
        mask = (row[:, None] < rows) & (chunk[None, :] < chunks)

        # Counting in chunks shows the compiler that each one starts on a 16-byte boundary.
        starts = (row[:, None] * chunks + chunk[None, :]) * 16
        codes = tl.load(weights + starts[:, :, None] + tl.arange(0, 16), mask=mask[:, :, None])
        low = (codes & 15).to(tl.float32) - 8.0
        high = (codes >> 4).to(tl.float32) - 8.0

        col = chunk[:, None] * 32 + tl.arange(0, 32)[None, :]
        values = tl.load(x + col, mask=chunk[:, None] < chunks, other=0.0).to(tl.float32)
        even, odd = tl.split(tl.reshape(values, (TILE_CHUNKS, 16, 2)))

        scale = tl.load(scales + row[:, None] * groups + chunk[None, :] // 4, mask=mask, other=0.0)
        sums += tl.sum(low * even[None, :, :] + high * odd[None, :, :], axis=2) * scale

    tl.store(y + row, tl.sum(sums, axis=1), mask=row < rows)


def launch_gemv(
    weights: Tensor, scales: Tensor, x: Tensor, y: Tensor, rows: int, cols: int
) -> None:
    grid = (triton.cdiv(rows, TILE_ROWS),)
    gemv[grid](weights, scales, x, y, rows, cols // 32, TILE_ROWS, TILE_CHUNKS, num_warps=1)
