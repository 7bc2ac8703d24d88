"""Lesson 08: time a vector add honestly, and say what the time means."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 1024

gpu = triton.runtime.driver.active.get_device_interface()  # With PyTorch, this is torch.cuda.


@triton.jit
def add(x: tl.tensor, y: tl.tensor, out: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr) -> None:
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = offsets < n
    sums = tl.load(x + offsets, mask=mask) + tl.load(y + offsets, mask=mask)
    tl.store(out + offsets, sums, mask=mask)


def launch_add(x: Tensor, y: Tensor, out: Tensor, n: int) -> None:
    add[(triton.cdiv(n, BLOCK_SIZE),)](x, y, out, n, BLOCK_SIZE=BLOCK_SIZE)


def l2_cache_bytes() -> int:
    return gpu.get_device_properties(0).L2_cache_size


def time_add(x: Tensor, y: Tensor, out: Tensor, n: int, spare: Tensor, spare_bytes: int) -> float:
    """The milliseconds of one `launch_add` on data that is not in the L2 cache.

    The kernel may never have run, and the arrays may fit in the L2 cache. `spare` is twice the size
    of that cache, and you may overwrite it.
    """
    start = gpu.Event(enable_timing=True)
    stop = gpu.Event(enable_timing=True)

    # TODO: several statements, which measure with the two events and return the time.
    ______


def gigabytes_per_second(n: int, element_bytes: int, milliseconds: float) -> float:
    """The bandwidth of a vector add of n elements that took this long."""
    # TODO: an expression.
    return ______


def least_milliseconds(
    byte_count: float, flops: float, peak_gb_per_s: float, peak_tflop_per_s: float
) -> float:
    """The least time in which any kernel can move these bytes and do these operations."""
    # TODO: an expression.
    return ______


# Starter 08-bandwidth, version 1.
