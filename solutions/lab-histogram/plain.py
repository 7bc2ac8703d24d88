"""A plain histogram: one atomic on global memory for each byte."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 1024


@triton.jit
def histogram(x: tl.tensor, bins: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr) -> None:
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = offsets < n
    values = tl.load(x + offsets, mask=mask, other=0).to(tl.int32)
    tl.atomic_add(bins + values, 1, mask=mask, sem="relaxed")


def launch_histogram(x: Tensor, bins: Tensor, n: int) -> None:
    bins.zero_()
    histogram[(triton.cdiv(n, BLOCK_SIZE),)](x, bins, n, BLOCK_SIZE)
