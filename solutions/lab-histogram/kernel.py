"""Lab: a histogram of bytes. A program counts its tile, and then adds its counts to the bins."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BINS = 256
BLOCK_SIZE = 4096  # Sixteen bytes for each atomic.
NUM_WARPS = 8


@triton.jit
def histogram(
    x: tl.tensor, bins: tl.tensor, n: int, BINS: tl.constexpr, BLOCK_SIZE: tl.constexpr
) -> None:
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = offsets < n
    if tl.program_id(0) < n // BLOCK_SIZE:  # A whole tile needs no mask, so its loads are wide.
        values = tl.load(x + offsets)
    else:
        values = tl.load(x + offsets, mask=mask, other=0)
    counts = tl.histogram(values.to(tl.int32), BINS, mask=mask)
    tl.atomic_add(bins + tl.arange(0, BINS), counts, sem="relaxed")


def launch_histogram(x: Tensor, bins: Tensor, n: int) -> None:
    bins.zero_()
    histogram[(triton.cdiv(n, BLOCK_SIZE),)](x, bins, n, BINS, BLOCK_SIZE, num_warps=NUM_WARPS)
