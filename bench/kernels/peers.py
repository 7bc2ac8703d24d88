#!/usr/bin/env python3
"""Times the tuned kernels beside CUB, cuBLAS, cuDNN, PyTorch and Triton: see docs/performance.md.

Exits with 0 if every target is met, and with 1 if one is missed or a result is wrong.
"""

import argparse
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
import triton
from harness import matrix_problems, memory_problems
from harness.measuring import OURS, Library, Problem, Target, measure

TABLE_START = "<!-- peers.py writes from here -->\n"
TABLE_END = "<!-- to here -->\n"


@dataclass
class Row:
    name: str
    unit: str
    speed: float
    peers: dict[str, float]
    targets: list[Target]

    def ratio(self, peers: list[str]) -> tuple[float, str]:
        """To the best of these peers, and which that is."""
        best = max(peers, key=self.peers.__getitem__)
        return self.speed / self.peers[best], best

    def is_met(self) -> bool:
        return all(least is None or self.ratio(peers)[0] >= least for least, peers in self.targets)

    def __str__(self) -> str:
        figure = ("{:.0f}" if self.unit == "GB/s" else "{:.1f}").format
        cells = [
            self.name,
            f"{figure(self.speed)} {self.unit}",
            ", ".join(f"{name} {figure(speed)}" for name, speed in self.peers.items()),
            ", ".join("{:.3f} x {}".format(*self.ratio(peers)) for _, peers in self.targets),
            "",
            "",
        ]
        if any(least for least, _ in self.targets):
            cells[-2] = ", ".join(f"{least:.2f}" if least else "none" for least, _ in self.targets)
            cells[-1] = "met" if self.is_met() else "**missed**"
        return f"| {' | '.join(cells)} |"


def rows_of(library: Library, problem: Problem) -> Iterator[Row]:
    speeds = measure(library, problem)
    peers = {name: speed for name, speed in speeds.items() if name not in problem.targets}
    for kernel, targets in problem.targets.items():
        name = problem.name if kernel == OURS else f"{problem.name}, {kernel}"
        yield Row(name, problem.unit, speeds[kernel], peers, list(targets))


def matmul_rows(library: Library, matmul: matrix_problems.Matmul) -> Iterator[Row]:
    """A row for each size, and one for their geometric mean."""
    rows = []
    for side in matmul.sides:
        rows.append(next(rows_of(library, matmul.problem(library, side))))
        yield rows[-1]
    if matmul.least_mean:
        mean = statistics.geometric_mean
        peers = {name: mean(row.peers[name] for row in rows) for name in rows[0].peers}
        speed = mean(row.speed for row in rows)
        target = (matmul.least_mean, matrix_problems.CUBLAS)
        yield Row(f"{matmul.name}, geometric mean", rows[0].unit, speed, peers, [target])


def table_rows(library: Library) -> Iterator[Row]:
    for problem in memory_problems.problems(library):
        yield from rows_of(library, problem)
    for matmul in matrix_problems.matmuls(library):
        yield from matmul_rows(library, matmul)
    for problem in matrix_problems.attention_problems(library):
        yield from rows_of(library, problem)


def table_heading() -> list[str]:
    return [
        (
            f"{torch.cuda.get_device_name()}, CUDA {torch.version.cuda}, "
            f"PyTorch {torch.__version__}, Triton {triton.__version__}."
        ),
        "",
        "| Kernel | Tuned | Peers | Ratio | Target | Result |",
        "|---|---|---|---|---|---|",
    ]


def around_table(page: Path) -> tuple[str, str]:
    before, _, rest = page.read_text().partition(TABLE_START)
    _, end, after = rest.partition(TABLE_END)
    if not end:
        raise ValueError(f"{page} lacks {TABLE_START.strip()} or {TABLE_END.strip()}")
    return before + TABLE_START, end + after


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="libkernels.so, built from bench/kernels")
    parser.add_argument("--write", type=Path, metavar="PAGE", help="replace the table in this page")
    options = parser.parse_args()
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no CUDA GPU")
    try:
        library = Library(options.library)
        before, after = around_table(options.write) if options.write else ("", "")
    except (OSError, ValueError) as error:
        parser.error(str(error))

    torch.manual_seed(0)
    lines, all_met = table_heading(), True
    print(*lines, sep="\n")
    for row in table_rows(library):
        print(row, flush=True)
        lines.append(str(row))
        all_met &= row.is_met()
    if options.write:
        options.write.write_text(before + "\n" + "\n".join(lines) + "\n\n" + after)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
