"""Lab: a box blur of an RGB image. A program owns a tile of bytes, whatever their channels."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

TILE_ROWS = 4
TILE_BYTES = 64
CHANNELS = 3


# Pixels of three bytes rule out wide loads, so one compiled kernel can serve all sizes.
@triton.jit(do_not_specialize=["in_stride", "out_stride", "height", "width", "radius"])
def blur(
    image: tl.tensor,
    in_stride: int,
    out: tl.tensor,
    out_stride: int,
    height: int,
    width: int,
    radius: int,
    TILE_ROWS: tl.constexpr,
    TILE_BYTES: tl.constexpr,
    CHANNELS: tl.constexpr,
) -> None:
    row = tl.program_id(1) * TILE_ROWS + tl.arange(0, TILE_ROWS)[:, None]
    byte = tl.program_id(0) * TILE_BYTES + tl.arange(0, TILE_BYTES)[None, :]
    row_bytes = width * CHANNELS

    sums = tl.zeros((TILE_ROWS, TILE_BYTES), dtype=tl.int32)
    counts = tl.zeros((TILE_ROWS, TILE_BYTES), dtype=tl.int32)
    for down in range(-radius, radius + 1):
        y = row + down
        for across in range(-radius, radius + 1):
            x = byte + across * CHANNELS  # The same channel of another pixel.
            exists = (y >= 0) & (y < height) & (x >= 0) & (x < row_bytes)
            sums += tl.load(image + y * in_stride + x, mask=exists, other=0)
            counts += exists.to(tl.int32)

    means = (sums + counts // 2) // tl.maximum(counts, 1)  # Outside the image, a count may be 0.
    mask = (row < height) & (byte < row_bytes)
    tl.store(out + row * out_stride + byte, means.to(tl.uint8), mask=mask)


def launch_blur(
    image: Tensor,
    in_stride: int,
    out: Tensor,
    out_stride: int,
    height: int,
    width: int,
    radius: int,
) -> None:
    grid = (triton.cdiv(width * CHANNELS, TILE_BYTES), triton.cdiv(height, TILE_ROWS))
    blur[grid](
        image, in_stride, out, out_stride, height, width, radius, TILE_ROWS, TILE_BYTES, CHANNELS
    )
