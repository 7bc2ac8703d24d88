"""Lesson 11: add each column's sum to `out`, in whichever way is fastest for the matrix's shape."""

from collections.abc import Callable
from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.


# A thread has one column, so no load could be wide, and one compiled kernel can serve all shapes.
@triton.jit(do_not_specialize=["rows", "columns"])
def add_column_sums(
    x: tl.tensor,  # rows x columns, one row after another.
    out: tl.tensor,  # One running total for each column.
    rows: int,
    columns: int,
    BLOCK_SIZE: tl.constexpr,
    STAGES: tl.constexpr,
) -> None:
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = offsets < columns
    pointers = x + offsets
    sums = tl.zeros((BLOCK_SIZE,), dtype=tl.float32)
    for _ in tl.range(rows, num_stages=STAGES):
        sums += tl.load(pointers, mask=mask, other=0.0)
        pointers += columns
    tl.store(out + offsets, tl.load(out + offsets, mask=mask) + sums, mask=mask)


def make_config(block_size: int, stages: int) -> triton.Config:
    return triton.Config({"BLOCK_SIZE": block_size, "STAGES": stages}, num_warps=block_size // 32)


CONFIGS = [make_config(256, 1), make_config(256, 8), make_config(64, 32), make_config(1024, 8)]
TRIALS = 5


def grid(meta: dict[str, Any]) -> tuple[int]:
    # TODO: the fewest programs that cover all the columns. `meta` has the launch's arguments.
    return ______


def score(times: list[float]) -> float:
    # TODO: one time for a configuration, which two slow trials cannot change.
    return ______


class Tuner:
    """Triton's autotuner, with the grader's clock in place of `triton.testing.do_bench`."""

    script: list[float]
    readings: list[int]

    def __init__(self) -> None:
        # TODO: three lists of the names of the kernel's arguments. A list may be empty.
        autotune = triton.autotune(
            configs=CONFIGS,
            key=______,
            restore_value=______,
            reset_to_zero=______,
            do_bench=self.time_next_config,
        )
        self.kernel = autotune(add_column_sums)

    def time_next_config(self, launch: Callable[[], None], quantiles: Any) -> float:
        """The kernel really runs, and its time comes from `script`, the grader's prepared list."""
        config = sum(self.readings) // TRIALS
        for _ in range(TRIALS):
            launch()
            self.readings[config] += 1
        return score(list(self.script[config * TRIALS : (config + 1) * TRIALS]))


tuners: list[Tuner] = []


def create_tuner() -> int:
    tuners.append(Tuner())
    return len(tuners) - 1


def destroy_tuner(index: int) -> None:
    del tuners[index]


def launch_tuned(
    index: int,
    x: Tensor,
    out: Tensor,
    rows: int,
    columns: int,
    spare: Tensor,  # Not needed: Triton allocates what it needs for the trials.
    script: list[float],
    readings: list[int],
) -> int:
    """Returns the index of the configuration that did the work."""
    tuner = tuners[index]
    tuner.script, tuner.readings = script, readings
    tuner.kernel[grid](x, out, rows, columns)
    return CONFIGS.index(tuner.kernel.best_config)


def launch_with(
    x: Tensor, out: Tensor, rows: int, columns: int, block_size: int, stages: int
) -> None:
    # Python's `**` passes each of the configuration's settings by its name.
    add_column_sums[grid](x, out, rows, columns, **make_config(block_size, stages).all_kwargs())


# Starter 11-autotune, version 1.
