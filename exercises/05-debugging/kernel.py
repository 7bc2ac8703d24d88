"""Lesson 05: three kernels and a host function. Each passed a test, and each has a bug."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 256

gpu = triton.runtime.driver.active.get_device_interface()  # With PyTorch, this is torch.cuda.


@triton.jit
def difference(x: tl.tensor, out: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr) -> None:
    """out[i] = x[i + 1] - x[i]. The last element has no next one, and gets 0."""
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = offsets < n
    has_next = offsets + 1 < n
    values = tl.load(x + offsets, mask=mask)

    # REPAIR: the two statements below.
    successors = tl.load(x + offsets + 1, mask=mask)
    differences = tl.where(has_next, successors - values, 0.0)

    tl.store(out + offsets, differences, mask=mask)


@triton.jit(debug=True)
def total(x: tl.tensor, out: tl.tensor, n: int, days: int, BLOCK_SIZE: tl.constexpr) -> None:
    """`x` holds n values for day 0, then n for day 1, and so on. out[i] = their sum at i."""
    tl.device_assert(days > 0, "there must be at least one day")
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = offsets < n

    # REPAIR: the statement below.
    sums = tl.load(out + offsets, mask=mask)

    for day in range(days):
        sums += tl.load(x + day * n + offsets, mask=mask)
    tl.store(out + offsets, sums, mask=mask)


@triton.jit
def count_negative(x: tl.tensor, count: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr) -> None:
    """Adds the number of negative elements to count[0], which the caller has set."""
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    values = tl.load(x + offsets, mask=offsets < n, other=0.0)
    found = tl.sum(tl.where(values < 0.0, 1, 0))  # Adds up this program's tile.

    # REPAIR: the statement below.
    tl.store(count, tl.load(count) + found)


def checked_difference(x: Tensor, out: Tensor, n: int, block_size: int) -> int:
    """Returns 0 only if the kernel has run to its end. Any error is raised here, and not later."""
    difference[(triton.cdiv(n, block_size),)](x, out, n, BLOCK_SIZE=block_size)

    # REPAIR: the rest of this function.
    return 0


def launch_total(x: Tensor, out: Tensor, n: int, days: int) -> None:
    total[(triton.cdiv(n, BLOCK_SIZE),)](x, out, n, days, BLOCK_SIZE=BLOCK_SIZE)


def launch_count_negative(x: Tensor, count: Tensor, n: int) -> None:
    count_negative[(triton.cdiv(n, BLOCK_SIZE),)](x, count, n, BLOCK_SIZE=BLOCK_SIZE)


# Starter 05-debugging, version 1.
