"""Lab: a box blur of an RGB image.

The specification is in lessons/lab-blur/README.md.
"""

from typing import Any

import triton  # noqa: F401
import triton.language as tl  # noqa: F401

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.


def launch_blur(
    image: Tensor,
    in_stride: int,
    out: Tensor,
    out_stride: int,
    height: int,
    width: int,
    radius: int,
) -> None:
    """A pixel is three bytes. A stride is the number of bytes from one row's start to the next."""
    # TODO: write a kernel above, and launch it here.
