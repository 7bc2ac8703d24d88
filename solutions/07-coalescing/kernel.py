"""Lesson 07: two kernels over n sound clips of 100 samples. Both start out right, and wasteful."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. In your own programs, it is a torch.Tensor.

SAMPLES = 100
BLOCK_SIZE = 256
NUM_WARPS = 8  # One thread for each element of a tile.


@triton.jit
def fade_in(
    x: tl.tensor, out: tl.tensor, n: int, SAMPLES: tl.constexpr, BLOCK_SIZE: tl.constexpr
) -> None:
    """Here the layout is fixed: clip after clip. Each program owns BLOCK_SIZE clips."""
    first_clip = tl.program_id(0) * BLOCK_SIZE
    for trip in range(SAMPLES):
        # REPAIR: define `clips` and `samples`: which of the program's samples this trip's tile has.
        # [repair owner]
        positions = trip * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
        clips = first_clip + positions // SAMPLES
        samples = positions % SAMPLES
        # [end]

        offsets = clips * SAMPLES + samples
        # [guard fade_mask]
        mask = clips < n
        values = tl.load(x + offsets, mask=mask)
        tl.store(out + offsets, values * (samples * (1.0 / SAMPLES)), mask=mask)


def table_strides(n: int) -> tuple[int, int]:
    """The distances in `table` from one clip to the next, and from one sample to the next.

    The table has room for n rounded up to a multiple of 32 clips.
    """
    # REPAIR: the body of this function.
    # [repair layout]
    return 1, triton.cdiv(n, 32) * 32


@triton.jit
def energy(
    table: tl.tensor,
    clip_stride: int,
    sample_stride: int,
    out: tl.tensor,
    n: int,
    SAMPLES: tl.constexpr,
    BLOCK_SIZE: tl.constexpr,
) -> None:
    """Here the tile is fixed: one sample of each clip. The layout is yours, through the strides."""
    clips = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    # [guard energy_mask]
    mask = clips < n
    sums = tl.zeros((BLOCK_SIZE,), dtype=tl.float32)
    for sample in range(SAMPLES):
        values = tl.load(table + clips * clip_stride + sample * sample_stride, mask=mask)
        sums += values * values
    tl.store(out + clips, sums, mask=mask)


def list_places(places: list[int], n: int) -> None:
    """The grader builds the table from these places, and copies it to the GPU."""
    clip_stride, sample_stride = table_strides(n)
    for clip in range(n):
        for sample in range(SAMPLES):
            places[clip * SAMPLES + sample] = clip * clip_stride + sample * sample_stride


def launch_fade_in(x: Tensor, out: Tensor, n: int) -> None:
    grid = (triton.cdiv(n, BLOCK_SIZE),)
    fade_in[grid](x, out, n, SAMPLES, BLOCK_SIZE, num_warps=NUM_WARPS)


def launch_energy(table: Tensor, out: Tensor, n: int) -> None:
    grid = (triton.cdiv(n, BLOCK_SIZE),)
    energy[grid](table, *table_strides(n), out, n, SAMPLES, BLOCK_SIZE, num_warps=NUM_WARPS)
