"""How peers.py checks and times the contenders for one problem."""

import ctypes
import math
import statistics
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import torch
from harness.triton_peers import Launch

TUNING_ROUNDS = 15
ROUNDS = 101
OURS = "ours"


class Library:
    """The functions of harness/entries.h."""

    def __init__(self, path: Path) -> None:
        self.functions = ctypes.CDLL(str(path.resolve()))
        self.functions.stop_timer.restype = ctypes.c_double

    def has(self, entry: str) -> bool:
        return hasattr(self.functions, entry)

    def bind(self, entry: str, *arguments: object) -> Launch:
        """The caller keeps the tensors alive."""

        def as_c(value: object) -> object:
            if isinstance(value, torch.Tensor):
                return ctypes.c_void_p(value.data_ptr())
            return ctypes.c_float(value) if isinstance(value, float) else value

        return partial(self.functions[entry], *map(as_c, arguments))

    def medians(self, launches: list[Launch], rounds: int) -> list[float]:
        """Seconds for each launch. They take turns, so that a drifting clock affects all alike."""
        warm_up = 3
        samples: list[list[float]] = [[] for _ in launches]
        for turn in range(warm_up + rounds):
            for place in range(len(launches)):
                index = (turn + place) % len(launches)
                self.functions.start_timer()
                launches[index]()
                samples[index].append(self.functions.stop_timer())
        return [statistics.median(times[warm_up:]) for times in samples]


# The least ratio to the best of these peers. With None, the ratio is only reported.
Target = tuple[float | None, list[str]]


@dataclass
class Problem:
    """Work that every contender does."""

    name: str
    work: float  # Gigabytes moved, or 10^12 operations.
    out: torch.Tensor  # Where a launch leaves its result, unless it returns a tensor.
    expected: torch.Tensor  # In double precision.
    tolerance: tuple[float, float]  # Relative and absolute.
    contenders: dict[str, list[Launch]]  # Each runs in the fastest of its configurations.
    targets: Mapping[str, Sequence[Target]]  # For each tuned kernel among them: one row of the table.
    unit: str = "GB/s"
    expected_of: dict[str, torch.Tensor] = field(default_factory=dict)  # Where the work differs.

    def is_right(self, contender: str, launch: Launch) -> bool:
        self.out.fill_(math.nan)
        returned = launch()
        got = returned if isinstance(returned, torch.Tensor) else self.out
        expected = self.expected_of.get(contender, self.expected)
        return torch.allclose(got.double(), expected, *self.tolerance)


def random(*shape: int, dtype: torch.dtype = torch.float32) -> torch.Tensor:
    return torch.randn(*shape, dtype=dtype, device="cuda")


def measure(library: Library, problem: Problem) -> dict[str, float]:
    """Each contender's throughput. The winner of a tuning is timed afresh, so luck is not kept."""
    chosen = []
    for contender, configs in problem.contenders.items():
        times = library.medians(configs, TUNING_ROUNDS) if len(configs) > 1 else [0.0]
        chosen.append(configs[times.index(min(times))])
        if not problem.is_right(contender, chosen[-1]):
            sys.exit(f"{problem.name}: the result of {contender} is wrong")
    times = library.medians(chosen, ROUNDS)
    return {name: problem.work / time for name, time in zip(problem.contenders, times)}
