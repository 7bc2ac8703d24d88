"""The rows of the table that memory bounds."""

import math
from collections.abc import Iterator

import torch
from harness import triton_peers as twins
from harness.measuring import OURS, Library, Problem, random
from harness.triton_peers import Launch
from torch.nn import functional

ELEMENTS = 2**27


def elementwise_problems(library: Library) -> Iterator[Problem]:
    n, gain = ELEMENTS, 1.5
    x, y, out = random(n), random(n), random(n)

    def problem(
        name: str, entry: str, arguments: tuple, expected: torch.Tensor, pytorch: Launch
    ) -> Problem:
        arrays = sum(isinstance(argument, torch.Tensor) for argument in arguments)
        contenders = {
            OURS: [library.bind(f"launch_{entry}", *arguments, n)],
            "PyTorch": [pytorch],
            "Triton": twins.elementwise_configs(getattr(twins, entry), n, *arguments),
            "CUB": [library.bind(f"cub_{entry}", *arguments, n)],
        }
        targets = [(0.99, ["PyTorch", "Triton", "CUB"])]
        work = 4 * arrays * n / 1e9
        name += ", 2^27"
        return Problem(name, work, out, expected, (1e-5, 1e-5), contenders, {OURS: targets})

    def chain(a: torch.Tensor, b: torch.Tensor) -> torch.Tensor:
        return (a * gain).add_(b).relu_().mul_(a).clamp_(max=6)

    filled = torch.full_like(out, 3.25, dtype=torch.float64)
    yield problem("fill", "fill", (out, 3.25), filled, lambda: out.fill_(3.25))
    yield problem("add", "add", (x, y, out), x.double() + y, lambda: torch.add(x, y, out=out))
    yield problem(
        "SiLU",
        "silu",
        (x, out),
        functional.silu(x.double()),
        lambda: torch.ops.aten.silu.out(x, out=out),
    )
    yield problem(
        "five fused operators",
        "fused",
        (x, y, gain, out),
        chain(x.double(), y.double()),
        lambda: chain(x, y),
    )


def odd_add_problem(library: Library) -> Problem:
    n = ELEMENTS - 1
    x, y, out = random(n), random(n), random(n)
    contenders = {
        OURS: [library.bind("launch_add", x, y, out, n)],
        "PyTorch": [lambda: torch.add(x, y, out=out)],
        "Triton at four warps": [twins.over_elements(twins.add, n, x, y, out)],
        "CUB": [library.bind("cub_add", x, y, out, n)],
    }
    targets = [(1.02, ["Triton at four warps"])]
    expected = x.double() + y
    name, work = "add, 2^27 - 1", 12 * n / 1e9
    return Problem(name, work, out, expected, (1e-6, 0), contenders, {OURS: targets})


def transpose_problem(library: Library) -> Problem:
    side = 8192
    x, out = random(side, side), random(side, side)
    contenders = {
        OURS: [library.bind("launch_transpose", x, out, side, side)],
        "PyTorch": [lambda: out.copy_(x.T)],
        "cuBLAS": [library.bind("cublas_transpose", x, out, side, side)],
        "device copy": [library.bind("device_copy", x, out, side**2)],
    }
    name, work, targets = "transpose, 8192 square", 8 * side**2 / 1e9, [(0.90, ["device copy"])]
    problem = Problem(name, work, out, x.T.double(), (0, 0), contenders, {OURS: targets})
    problem.expected_of["device copy"] = x.double()
    return problem


def sum_problem(library: Library) -> Problem:
    n = ELEMENTS
    x, out = random(n), random(1)
    contenders = {
        OURS: [library.bind("launch_sum", x, out, n)],
        "PyTorch": [x.sum],
        "CUB": [library.bind("cub_sum", x, out, n)],
    }
    expected, tolerance = x.double().sum(), (0, 2e-5 * math.sqrt(n))
    targets = [(0.99, ["CUB"])]
    return Problem("sum, 2^27", 4 * n / 1e9, out, expected, tolerance, contenders, {OURS: targets})


def softmax_problem(library: Library, cols: int) -> Problem:
    rows = ELEMENTS // cols
    x, out = random(rows, cols), random(rows, cols)
    contenders = {
        OURS: [library.bind("launch_softmax", x, out, rows, cols)],
        "PyTorch": [lambda: torch.softmax(x, 1)],
        "Triton": twins.row_configs(twins.softmax, x, out),
    }
    name, work = f"softmax, {rows} x {cols}", 8 * rows * cols / 1e9
    targets = [(1.0, ["PyTorch"]), (0.97, ["Triton"])]
    expected = torch.softmax(x.double(), 1)
    return Problem(name, work, out, expected, (1e-5, 0), contenders, {OURS: targets})


def rmsnorm_problem(library: Library) -> Problem:
    rows, cols, eps = ELEMENTS // 4096, 4096, 1e-5
    x, weight = random(rows, cols, dtype=torch.half), random(cols, dtype=torch.half)
    out = torch.empty_like(x)
    contenders = {
        OURS: [library.bind("launch_rmsnorm", x, weight, out, rows, cols, eps)],
        "PyTorch": [lambda: functional.rms_norm(x, [cols], weight, eps)],
        "Triton": twins.row_configs(twins.rmsnorm, x, weight, out, eps),
    }
    name, work = f"RMSNorm, {rows} x {cols}", 4 * rows * cols / 1e9
    expected = functional.rms_norm(x.double(), [cols], weight.double(), eps)
    targets = [(1.0, ["PyTorch"]), (0.97, ["Triton"])]
    return Problem(name, work, out, expected, (2e-3, 1e-6), contenders, {OURS: targets})


def problems(library: Library) -> Iterator[Problem]:
    yield from elementwise_problems(library)
    yield odd_add_problem(library)
    yield transpose_problem(library)
    yield sum_problem(library)
    for cols in (781, 1024, 4096, 12672, 32768):
        yield softmax_problem(library, cols)
    yield rmsnorm_problem(library)
