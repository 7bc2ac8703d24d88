"""Lesson 07: two kernels over n sound clips of 100 samples. Both are right, and both are slow."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

SAMPLES = 100
BLOCK_SIZE = 256
NUM_WARPS = 8  # Warps in a program. This gives one thread for each element of a tile.


@triton.jit
def fade_in(
    x: tl.tensor, out: tl.tensor, n: int, SAMPLES: tl.constexpr, BLOCK_SIZE: tl.constexpr
) -> None:
    """Makes each clip grow from silence to its full volume. Each program owns BLOCK_SIZE clips.

    The order in memory is fixed: one clip after another. You choose what each tile holds.
    """
    first_clip = tl.program_id(0) * BLOCK_SIZE
    for iteration in range(SAMPLES):
        # REPAIR: define `clips` and `samples`: the elements of this iteration's tile.
        clips = first_clip + tl.arange(0, BLOCK_SIZE)
        samples = iteration

        offsets = clips * SAMPLES + samples
        mask = clips < n
        values = tl.load(x + offsets, mask=mask)
        tl.store(out + offsets, values * (samples * (1.0 / SAMPLES)), mask=mask)


def table_strides(n: int) -> tuple[int, int]:
    """The distances in `table` from one clip to the next, and from one sample to the next.

    The table has room for n rounded up to a multiple of 32 clips.
    """
    # REPAIR: the body of this function.
    return SAMPLES, 1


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
    """Adds up the squares of each clip's samples. The tile is fixed: one sample of each clip.

    You choose the order in memory, through the strides.
    """
    clips = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = clips < n
    sums = tl.zeros((BLOCK_SIZE,), dtype=tl.float32)
    for sample in range(SAMPLES):
        values = tl.load(table + clips * clip_stride + sample * sample_stride, mask=mask)
        sums += values * values
    tl.store(out + clips, sums, mask=mask)


def list_places(places: list[int], n: int) -> None:
    """The grader builds the table from these offsets, and copies it to the GPU."""
    clip_stride, sample_stride = table_strides(n)
    for clip in range(n):
        for sample in range(SAMPLES):
            places[clip * SAMPLES + sample] = clip * clip_stride + sample * sample_stride


def launch_fade_in(x: Tensor, out: Tensor, n: int) -> None:
    grid = (triton.cdiv(n, BLOCK_SIZE),)
    fade_in[grid](x, out, n, SAMPLES, BLOCK_SIZE, num_warps=NUM_WARPS)


def launch_energy(table: Tensor, out: Tensor, n: int) -> None:
    grid = (triton.cdiv(n, BLOCK_SIZE),)
    # Python's `*` passes the two strides as two arguments.
    energy[grid](table, *table_strides(n), out, n, SAMPLES, BLOCK_SIZE, num_warps=NUM_WARPS)


# Starter 07-coalescing, version 2.
