"""Lesson 01: set every element of `out` to `value`."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.
BLOCK_SIZE = 256  # Elements in a tile.


@triton.jit
def fill(out: tl.tensor, value: float, n: int, BLOCK_SIZE: tl.constexpr) -> None:
    """Every program of the grid runs this function once, and fills one tile of elements."""
    # TODO: the offsets of this program's tile, from tl.program_id(0), BLOCK_SIZE and tl.arange.
    # [blank offsets]
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)

    # The mask: the last tile may reach past the end of the array.
    # [guard mask] mask=offsets < n
    tl.store(out + offsets, value, mask=offsets < n)


def launch_fill(out: Tensor, value: float, n: int) -> None:
    """Runs on the CPU. `out` has n floats."""
    programs = triton.cdiv(n, BLOCK_SIZE)
    fill[(programs,)](out, value, n, BLOCK_SIZE=BLOCK_SIZE)
