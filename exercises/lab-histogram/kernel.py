"""Lab: a histogram of bytes.

The specification is in lessons/lab-histogram/README.md.
"""

from typing import Any

import triton  # noqa: F401
import triton.language as tl  # noqa: F401

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.


def launch_histogram(x: Tensor, bins: Tensor, n: int) -> None:
    """Sets each of the 256 `bins` to the number of bytes of `x` that have its value."""
    # TODO: write a kernel above, and launch it here.


# Starter lab-histogram, version 1.
