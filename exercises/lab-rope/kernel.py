"""Lab: rotary position embedding.

The specification is in lessons/lab-rope/README.md.
"""

from typing import Any

import triton  # noqa: F401
import triton.language as tl  # noqa: F401

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.


def launch_rope(
    x: Tensor, cosines: Tensor, sines: Tensor, tokens: int, heads: int, head_size: int
) -> None:
    """Updates `x`, which is tokens x heads x head_size. Each table is tokens x head_size / 2."""
    # TODO: write a kernel above, and launch it here.


# Starter lab-rope, version 1.
