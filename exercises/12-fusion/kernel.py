"""Lesson 12: five elementwise operators in one pass."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. In your own programs, it is a torch.Tensor.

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
    # TODO: return what the five kernels make of two tiles of values.
    ______


@triton.jit
def fused(
    x: tl.tensor, y: tl.tensor, gain: float, out: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr
) -> None:
    """The chain of every element. `out` may be the same array as `x`."""
    # TODO: the whole kernel.
    ______


@triton.jit
def fused_change(
    x: tl.tensor, y: tl.tensor, gain: float, out: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr
) -> None:
    """A sixth operator joins: out[i] = the chain of element i, less the chain of element i - 1.

    Before element 0 the chain counts as zero. Here `out` is an array of its own.
    """
    # TODO: the whole kernel.
    ______


def launch_fused(x: Tensor, y: Tensor, gain: float, out: Tensor, n: int) -> None:
    # TODO: the launch.
    ______


def launch_fused_change(x: Tensor, y: Tensor, gain: float, out: Tensor, n: int) -> None:
    fused_change[(triton.cdiv(n, BLOCK_SIZE),)](x, y, gain, out, n, BLOCK_SIZE=BLOCK_SIZE)


# Starter 12-fusion, version 1.
