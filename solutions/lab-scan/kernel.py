"""Lab: an inclusive prefix sum. The carries come from the same scan of the tiles' totals."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 1024


@triton.jit
def is_whole(n: int, BLOCK_SIZE: tl.constexpr) -> tl.tensor:
    """Whether this program's tile needs no mask. Without one, its accesses are wide for any n."""
    return tl.program_id(0) < n // BLOCK_SIZE


@triton.jit
def load_tile(x: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr) -> tuple[tl.tensor, tl.tensor]:
    """This program's offsets, and its elements."""
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    if is_whole(n, BLOCK_SIZE):
        values = tl.load(x + offsets)
    else:
        values = tl.load(x + offsets, mask=offsets < n, other=0)
    return offsets, values


@triton.jit
def total_tiles(x: tl.tensor, totals: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr) -> None:
    _, values = load_tile(x, n, BLOCK_SIZE)
    tl.store(totals + tl.program_id(0), tl.sum(values, axis=0))


@triton.jit
def scan_tiles(
    x: tl.tensor, scanned_totals: tl.tensor, out: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr
) -> None:
    tile = tl.program_id(0)
    carry = tl.load(scanned_totals + tile - 1, mask=tile > 0, other=0)
    offsets, values = load_tile(x, n, BLOCK_SIZE)
    sums = carry + tl.cumsum(values, axis=0)
    if is_whole(n, BLOCK_SIZE):
        tl.store(out + offsets, sums)
    else:
        tl.store(out + offsets, sums, mask=offsets < n)


def launch_scan(x: Tensor, out: Tensor, scratch: Tensor, n: int) -> None:
    tiles = triton.cdiv(n, BLOCK_SIZE)
    totals, scanned_totals, rest = scratch[:tiles], scratch[tiles : 2 * tiles], scratch[2 * tiles :]
    if tiles > 1:
        total_tiles[(tiles,)](x, totals, n, BLOCK_SIZE)
        launch_scan(totals, scanned_totals, rest, tiles)
    scan_tiles[(tiles,)](x, scanned_totals, out, n, BLOCK_SIZE)
