"""Lab: an inclusive prefix sum.

The specification is in lessons/lab-scan/README.md.
"""

from typing import Any

import triton  # noqa: F401
import triton.language as tl  # noqa: F401

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.


def launch_scan(x: Tensor, out: Tensor, scratch: Tensor, n: int) -> None:
    """out[i] = x[0] + ... + x[i]. `scratch` has n + 1024 ints, for any use."""
    # TODO: write your kernels above, and launch them here.
