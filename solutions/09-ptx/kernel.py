"""Lesson 09: out[i] = x[i] + y[i], sixteen bytes at a time, whether or not 16 divides n."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 1024


@triton.jit
def add(x: tl.tensor, y: tl.tensor, out: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr) -> None:
    first = tl.program_id(0) * BLOCK_SIZE
    offsets = first + tl.arange(0, BLOCK_SIZE)

    # TODO: one boolean for the program: whether it may take the wide path.
    # [blank whole]
    whole = first + BLOCK_SIZE <= n

    if whole:
        # TODO: the wide path, written so that the compiler can use 16-byte accesses for any n.
        # [blank body]
        tl.store(out + offsets, tl.load(x + offsets) + tl.load(y + offsets))
    else:
        # TODO: the tail. Every other program comes here.
        # [blank tail]
        mask = offsets < n
        sums = tl.load(x + offsets, mask=mask) + tl.load(y + offsets, mask=mask)
        tl.store(out + offsets, sums, mask=mask)
        # [end]


def launch_add(x: Tensor, y: Tensor, out: Tensor, n: int) -> None:
    """Each array may start anywhere inside a larger one. Triton looks at the addresses itself."""
    add[(triton.cdiv(n, BLOCK_SIZE),)](x, y, out, n, BLOCK_SIZE=BLOCK_SIZE)
