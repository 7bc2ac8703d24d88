"""A plain blur: a program goes along one row, a pixel at a time."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.


@triton.jit(do_not_specialize=["in_stride", "out_stride", "height", "width", "radius"])
def blur_row(
    image: tl.tensor,
    in_stride: int,
    out: tl.tensor,
    out_stride: int,
    height: int,
    width: int,
    radius: int,
) -> None:
    row = tl.program_id(0)
    top, bottom = tl.maximum(row - radius, 0), tl.minimum(row + radius + 1, height)
    channel = tl.arange(0, 4)  # A tile's length must be a power of two.
    for col in range(width):
        left, right = tl.maximum(col - radius, 0), tl.minimum(col + radius + 1, width)
        sums = tl.zeros((4,), dtype=tl.int32)
        for y in range(top, bottom):
            for x in range(left, right):
                sums += tl.load(image + y * in_stride + x * 3 + channel, mask=channel < 3, other=0)
        count = (bottom - top) * (right - left)
        means = (sums + count // 2) // count
        tl.store(out + row * out_stride + col * 3 + channel, means, mask=channel < 3)


def launch_blur(
    image: Tensor,
    in_stride: int,
    out: Tensor,
    out_stride: int,
    height: int,
    width: int,
    radius: int,
) -> None:
    blur_row[(height,)](image, in_stride, out, out_stride, height, width, radius, num_warps=1)
