"""Lesson 10: out[i] = x[i] + y[i], with one tile shared among 1 to 32 warps."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 1024  # Elements in a tile, whatever the number of threads.
WARP_SIZE = 32
MOST_WARPS = 32


@triton.jit
def add(x: tl.tensor, y: tl.tensor, out: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr) -> None:
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    # [guard mask]
    mask = offsets < n
    sums = tl.load(x + offsets, mask=mask) + tl.load(y + offsets, mask=mask)
    tl.store(out + offsets, sums, mask=mask)


def launch_add(x: Tensor, y: Tensor, out: Tensor, n: int, num_warps: int) -> None:
    """Here the caller chooses the warps: a power of two from 1 to 32."""
    # TODO: the launch, with tiles of BLOCK_SIZE elements that are each shared among those warps.
    # [blank launch]
    add[(triton.cdiv(n, BLOCK_SIZE),)](x, y, out, n, BLOCK_SIZE=BLOCK_SIZE, num_warps=num_warps)


def widest_load(element_bytes: int) -> int:
    # TODO: the most elements of this size that one thread can load with one instruction.
    # [blank width]
    return 16 // element_bytes


def warps_for(block_size: int, width: int) -> int:
    # TODO: the most warps with which each thread still has `width` elements: 1 to MOST_WARPS.
    # [blank warps]
    return max(1, min(block_size // (WARP_SIZE * width), MOST_WARPS))


def launch_add_tiles(x: Tensor, y: Tensor, out: Tensor, n: int, block_size: int) -> None:
    """Here the caller chooses the tile, a power of two, and the warps follow from it."""
    num_warps = warps_for(block_size, widest_load(x.element_size()))
    add[(triton.cdiv(n, block_size),)](x, y, out, n, BLOCK_SIZE=block_size, num_warps=num_warps)
