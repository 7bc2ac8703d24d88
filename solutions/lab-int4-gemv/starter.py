"""Lab: a matrix of 4-bit weights times a vector.

The specification is in lessons/lab-int4-gemv/README.md.
"""

from typing import Any

import triton  # noqa: F401
import triton.language as tl  # noqa: F401

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.


def launch_gemv(
    weights: Tensor, scales: Tensor, x: Tensor, y: Tensor, rows: int, cols: int
) -> None:
    """`weights` has two codes in each byte, and `scales` one scale for each 128 codes of a row."""
    # TODO: write a kernel above, and launch it here.
