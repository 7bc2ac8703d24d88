"""Lesson 04: one kernel, many operators. out[i] = op(x[i], y[i])."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 256


@triton.jit
def multiply(x: tl.tensor, y: tl.tensor) -> tl.tensor:
    return x * y


@triton.jit
def sum_of_squares(x: tl.tensor, y: tl.tensor) -> tl.tensor:
    return x * x + y * y


@triton.jit
def add_relu(x: tl.tensor, y: tl.tensor) -> tl.tensor:
    return tl.maximum(x + y, 0.0)


@triton.jit
def sigmoid(x: tl.tensor) -> tl.tensor:
    # TODO: e^x / (1 + e^x) for any finite x, in float32 (C++'s `float`).
    # A tiny result must be accurate too.
    # [blank sigmoid]
    return 1.0 / (1.0 + tl.exp(-x))


@triton.jit
def swiglu(x: tl.tensor, y: tl.tensor) -> tl.tensor:
    return x * sigmoid(x) * y


@triton.jit
def normalise(x: tl.tensor, y: tl.tensor) -> tl.tensor:
    # TODO: where y is positive, |x| divided by the square root of y. Elsewhere, zero.
    # [blank normalise]
    return tl.where(y > 0.0, tl.abs(x) / tl.sqrt(y), 0.0)


@triton.jit
def wave(x: tl.tensor, angle: tl.tensor) -> tl.tensor:
    # TODO: x * sin(angle) + cos(angle). The angle may be thousands of radians.
    # [blank wave]
    return x * tl.sin(angle) + tl.cos(angle)


@triton.jit
def elementwise(
    x: tl.tensor, y: tl.tensor, out: tl.tensor, n: int, OP: tl.constexpr, BLOCK_SIZE: tl.constexpr
) -> None:
    """Right for a grid of any size, however small."""
    # TODO: the distance, in tiles, to this program's next tile. Each must be done exactly once.
    # [blank step]
    step = tl.num_programs(0)

    for tile in range(tl.program_id(0), tl.cdiv(n, BLOCK_SIZE), step):
        offsets = tile * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
        # [guard mask]
        mask = offsets < n
        results = OP(tl.load(x + offsets, mask=mask), tl.load(y + offsets, mask=mask))
        tl.store(out + offsets, results, mask=mask)


OPERATORS = [multiply, sum_of_squares, add_relu, swiglu, normalise, wave]


def launch_elementwise(op: int, x: Tensor, y: Tensor, out: Tensor, n: int, max_blocks: int) -> None:
    """The choice is made once, on the host. Each operator gets its own compiled kernel."""
    programs = min(triton.cdiv(n, BLOCK_SIZE), max_blocks)
    elementwise[(programs,)](x, y, out, n, OP=OPERATORS[op], BLOCK_SIZE=BLOCK_SIZE)
