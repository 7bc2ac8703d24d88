"""A plain prefix sum: rounds over the whole array, each of which sums runs four times as long."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 1024


@triton.jit(do_not_specialize=["n", "distance"])
def scan_round(
    source: tl.tensor, target: tl.tensor, n: int, distance: int, BLOCK_SIZE: tl.constexpr
) -> None:
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    sums = tl.zeros((BLOCK_SIZE,), dtype=tl.int32)
    for run in tl.static_range(4):
        earlier = offsets - run * distance
        sums += tl.load(source + earlier, mask=(earlier >= 0) & (offsets < n), other=0)
    tl.store(target + offsets, sums, mask=offsets < n)


def launch_scan(x: Tensor, out: Tensor, scratch: Tensor, n: int) -> None:
    rounds = 1
    while 4**rounds < n:
        rounds += 1
    source = x
    for index in range(rounds):
        target = out if (rounds - index) % 2 == 1 else scratch  # The last round writes `out`.
        scan_round[(triton.cdiv(n, BLOCK_SIZE),)](source, target, n, 4**index, BLOCK_SIZE)
        source = target
