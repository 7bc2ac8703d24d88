"""Lesson 14: out[0] = x[0] + x[1] + ... + x[n - 1]."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 4096
NUM_WARPS = 8


@triton.jit
def add_up(x: tl.tensor, out: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr) -> None:
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)

    # TODO: what the tile holds past the end of `x`.
    # [guard mask] mask=offsets < n
    # [blank identity] other=
    values = tl.load(x + offsets, mask=offsets < n, other=0.0)

    # TODO: one number: the total of this program's tile.
    # [blank total]
    total = tl.sum(values, axis=0)

    # TODO: add it to out[0], as every other program does.
    # [blank finish]
    tl.atomic_add(out, total, sem="relaxed")


def launch_sum(x: Tensor, out: Tensor, n: int) -> None:
    # TODO: out[0] still holds the result of some earlier call.
    # [blank clear]
    out.zero_()
    add_up[(triton.cdiv(n, BLOCK_SIZE),)](x, out, n, BLOCK_SIZE=BLOCK_SIZE, num_warps=NUM_WARPS)
