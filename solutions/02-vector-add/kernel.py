"""Lesson 02: out[i] = x[i] + y[i]."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 1024


@triton.jit
def add(x: tl.tensor, y: tl.tensor, out: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr) -> None:
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)

    # TODO: a tile of booleans, true for exactly those offsets at which there is an element.
    # [blank mask]
    mask = offsets < n

    # TODO: load this program's tile of each input, and add the two.
    # [blank sums]
    sums = tl.load(x + offsets, mask=mask) + tl.load(y + offsets, mask=mask)

    # [guard store] mask=mask
    tl.store(out + offsets, sums, mask=mask)


def launch_add(x: Tensor, y: Tensor, out: Tensor, n: int) -> None:
    """Runs on the CPU. Each array has n floats."""
    # TODO: the fewest programs whose tiles cover n elements.
    # [blank programs]
    programs = triton.cdiv(n, BLOCK_SIZE)

    add[(programs,)](x, y, out, n, BLOCK_SIZE=BLOCK_SIZE)
