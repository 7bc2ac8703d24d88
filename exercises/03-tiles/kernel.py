"""Lesson 03: copy n floats from `x` to `out`, and pad `out` to `length` with `value`."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.


@triton.jit
def pad(
    x: tl.tensor, n: int, out: tl.tensor, length: int, value: float, BLOCK_SIZE: tl.constexpr
) -> None:
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)

    # TODO: the elements of `x` at these offsets, and `value` where `x` has none.
    values = ______

    # TODO: store as many of them as `out` has room for.
    ______


def launch_pad(x: Tensor, n: int, out: Tensor, length: int, value: float, block_size: int) -> None:
    """n <= length, and block_size is 128, 512 or 2048. A program always has 128 threads."""

    def grid(meta: dict[str, Any]) -> tuple[int]:
        # TODO: the fewest programs that write all of `out`. `meta` has the launch's arguments.
        return ______

    # TODO: launch `pad` on that grid, with tiles of block_size elements.
    ______


# Starter 03-tiles, version 1.
