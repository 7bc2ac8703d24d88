"""Entries for python_triton_test.cc. A comment names the entry whose mistake is on its line."""
import os
import sys
from typing import Any

import triton
import triton.language as tl

Tensor = Any


@triton.jit
def scale_kernel(x: tl.tensor, out: tl.tensor, factor: float, n: int, BLOCK: tl.constexpr) -> None:
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)  # <- odd_block
    values = tl.load(x + offsets, mask=offsets < n)  # <- overrun scratch_overrun undefined_scratch
    tl.store(out + offsets, factor * values, mask=offsets < n)


def scale(x: Tensor, out: Tensor, factor: float, n: int) -> int:
    scale_kernel[(triton.cdiv(n, 128),)](x, out, factor, n, BLOCK=128)
    print("scaled", n)
    return -n


@triton.jit
def total_of(values: tl.tensor) -> tl.tensor:
    return tl.sum(values, axis=0)  # <- summed


@triton.autotune([triton.Config({}, num_warps=1), triton.Config({}, num_warps=2)], key=[], restore_value=["out"])
@triton.jit
def sum_kernel(x: tl.tensor, out: tl.tensor) -> None:
    tl.atomic_add(out, total_of(tl.load(x + tl.arange(0, 64))))


def tuned_sum(x: Tensor, out: Tensor) -> float:
    sum_kernel[(1,)](x, out.zero_())
    return float(out[0])


def describe(x: Tensor, absent: None, numbers: memoryview) -> None:
    numbers[0] = x.numel()
    numbers[1] = x.data_ptr() % 16
    numbers[2] = x.dtype == tl.float16 and absent is None


def is_contained(x: Tensor) -> bool:
    try:
        os.listdir("/var")
    except PermissionError:
        return True
    return False


def overrun(x: Tensor) -> None:
    scale(x, x.new_empty(200), 1.0, 200)


def scratch_overrun(x: Tensor) -> None:
    scale(x.new_zeros(10), x.new_empty(200), 1.0, 200)


def undefined_scratch(x: Tensor) -> None:
    scale(x.new_empty(200), x.new_empty(200), 1.0, 200)


def odd_block(x: Tensor) -> None:
    scale_kernel[(1,)](x, x, 1.0, 3, BLOCK=100)


def missing_argument(x: Tensor) -> None:
    scale_kernel[(1,)](x, x, 1.0, BLOCK=128)  # <- missing_argument


def float_grid(x: Tensor) -> None:
    scale_kernel[(3 / 128,)](x, x, 1.0, 3, BLOCK=128)  # <- float_grid


def exception(x: Tensor) -> None:
    print(x.numel() // 0)  # <- exception


def exits(x: Tensor) -> None:
    sys.exit(0)  # <- exits


def imports_torch(x: Tensor) -> None:
    import torch  # noqa: F401  # <- imports_torch


def arithmetic(x: Tensor) -> None:
    x[:] = x + x  # <- arithmetic


def no_parameter() -> None:
    pass


def endless(x: Tensor) -> None:
    while x is not None: pass  # <- endless


def vanishes(x: Tensor) -> None:
    os._exit(0)
