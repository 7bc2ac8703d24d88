"""Lesson 12: five elementwise operators in one kernel."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 1024


def unfused(x: Tensor, y: Tensor, gain: float) -> Tensor:
    """This defines the chain. It is PyTorch code, in which each line launches a kernel."""
    out = x * gain
    out = out + y
    out = out.relu()
    out = out * x
    return out.clamp(max=6.0)


@triton.jit
def chain(x: tl.tensor, y: tl.tensor, gain: float) -> tl.tensor:
    # TODO: return the result of the five kernels for two tiles of values.
    # [blank chain]
    gate = tl.maximum(x * gain + y, 0.0)
    return tl.minimum(gate * x, 6.0)
    # [end]


@triton.jit
def fused(
    x: tl.tensor, y: tl.tensor, gain: float, out: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr
) -> None:
    """Applies `chain` to every element. `out` may be the same array as `x`."""
    # TODO: the whole kernel.
    # [blank fused]
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = offsets < n
    results = chain(tl.load(x + offsets, mask=mask), tl.load(y + offsets, mask=mask), gain)
    tl.store(out + offsets, results, mask=mask)
    # [end]


@triton.jit
def fused_change(
    x: tl.tensor, y: tl.tensor, gain: float, out: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr
) -> None:
    """A sixth operator is added: out[i] = chain(element i) - chain(element i - 1).

    Before element 0, use zero. Here `out` is an array of its own.
    """
    # TODO: the whole kernel.
    # [blank change]
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = offsets < n
    here = chain(tl.load(x + offsets, mask=mask), tl.load(y + offsets, mask=mask), gain)
    has_before = mask & (offsets > 0)
    x_before = tl.load(x + offsets - 1, mask=has_before)
    y_before = tl.load(y + offsets - 1, mask=has_before)
    before = tl.where(has_before, chain(x_before, y_before, gain), 0.0)
    tl.store(out + offsets, here - before, mask=mask)
    # [end]


def launch_fused(x: Tensor, y: Tensor, gain: float, out: Tensor, n: int) -> None:
    # TODO: the launch.
    # [blank launch]
    fused[(triton.cdiv(n, BLOCK_SIZE),)](x, y, gain, out, n, BLOCK_SIZE=BLOCK_SIZE)


def launch_fused_change(x: Tensor, y: Tensor, gain: float, out: Tensor, n: int) -> None:
    fused_change[(triton.cdiv(n, BLOCK_SIZE),)](x, y, gain, out, n, BLOCK_SIZE=BLOCK_SIZE)
