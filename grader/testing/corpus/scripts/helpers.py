"""A module that findings.py imports."""
import triton
import triton.language as tl


@triton.jit
def fetch(pointer, BLOCK: tl.constexpr):
    return tl.load(pointer + tl.arange(0, BLOCK))  # <- view tuned table half_written
