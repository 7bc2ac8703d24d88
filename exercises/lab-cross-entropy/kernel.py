"""Lab: the cross-entropy loss and its gradient.

The specification is in lessons/lab-cross-entropy/README.md.
"""

from typing import Any

import triton  # noqa: F401
import triton.language as tl  # noqa: F401

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.


def launch_cross_entropy(
    logits: Tensor, targets: Tensor, losses: Tensor, gradient: Tensor, rows: int, cols: int
) -> None:
    """`logits` and `gradient` are rows x cols. A target of -1 means that its row is ignored."""
    # TODO: write a kernel above, and launch it here.


# Starter lab-cross-entropy, version 1.
