"""The rows of the table that arithmetic bounds: matrix products and attention."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from harness import triton_matrix_peers as twins
from harness.measuring import OURS, Library, Problem, Target, random
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

SIDES = (1024, 2048, 4000, 4096, 8192)
CUBLAS = ["cuBLAS", "PyTorch"]  # PyTorch calls cuBLAS too, with its own workspace.
TOKENS = 16384
MODEL_WIDTH = 2048


def runs_wgmma(library: Library) -> bool:
    return library.has("launch_matmul_wgmma") and torch.cuda.get_device_capability() == (9, 0)


@dataclass
class Matmul:
    """A tuned product, and its targets against cuBLAS."""

    name: str
    entry: str
    dtype: torch.dtype
    sides: tuple[int, ...]
    least_at_4096: float
    least_mean: float | None

    def problem(self, library: Library, side: int) -> Problem:
        a, b, c = (random(side, side, dtype=self.dtype) for _ in range(3))
        arguments: tuple
        if self.dtype == torch.half:
            cublas, arguments, tolerance = "cublas_matmul_half", (a, b, None, c), 1e-3
        else:  # TF32 would be a hundred times less exact, and fail.
            cublas, arguments, tolerance = "cublas_matmul", (a, b, c), 1e-5
        arguments += (side, side, side)
        contenders = {
            OURS: [library.bind(self.entry, *arguments)],
            "PyTorch": [lambda: torch.matmul(a, b, out=c)],
            "cuBLAS": [library.bind(cublas, *arguments)],
            "Triton": twins.matmul_configs(a, b, c),
        }
        targets: list[Target] = [(self.least_at_4096 if side == 4096 else None, CUBLAS)]
        if self.dtype == torch.float32 and library.has("lesson_matmul"):
            contenders["lesson 17"] = [library.bind("lesson_matmul", *arguments)]
            targets.append((1.0, ["lesson 17"]))
        return Problem(
            f"{self.name}, {side} cubed",
            2 * side**3 / 1e12,
            c,
            a.double() @ b.double(),
            (tolerance, 3 * tolerance * math.sqrt(side)),
            contenders,
            {OURS: targets},
            unit="TFLOP/s",
        )


def matmuls(library: Library) -> Iterator[Matmul]:
    yield Matmul("fp32 matmul", "launch_matmul", torch.float32, SIDES, 0.85, 0.92)
    yield Matmul("fp16 matmul, mma.sync", "launch_matmul_half", torch.half, (4096,), 0.55, None)
    if runs_wgmma(library):
        yield Matmul("fp16 matmul, wgmma", "launch_matmul_wgmma", torch.half, SIDES, 1.0, 0.93)


def exact_attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, causal: bool
) -> torch.Tensor:
    """One head at a time, because the scores of all would not fit."""
    out = torch.empty_like(q, dtype=torch.float64)
    with sdpa_kernel(SDPBackend.MATH):
        for head in itertools.product(*map(range, q.shape[:2])):
            inputs = (x[head].double() for x in (q, k, v))
            out[head] = functional.scaled_dot_product_attention(*inputs, is_causal=causal)
    return out


def attention_problem(library: Library, head_size: int, length: int, causal: bool) -> Problem:
    shape = (TOKENS // length, MODEL_WIDTH // head_size, length, head_size)
    q, k, v, out = (random(*shape, dtype=torch.half) for _ in range(4))
    arguments = (q, k, v, out, shape[0] * shape[1], length, head_size, causal)

    def pytorch(backend: SDPBackend) -> torch.Tensor:
        with sdpa_kernel(backend):
            return functional.scaled_dot_product_attention(q, k, v, is_causal=causal)

    def target(least: float, peer: str) -> Target:
        return (least if (head_size, length) == (128, 4096) else None, [peer])

    contenders = {
        "mma.sync": [library.bind("launch_attention", *arguments)],
        "cuDNN": [lambda: pytorch(SDPBackend.CUDNN_ATTENTION)],
        "flash": [lambda: pytorch(SDPBackend.FLASH_ATTENTION)],
        "Triton": twins.attention_configs(q, k, v, out, causal),
    }
    targets = {"mma.sync": [target(0.90, "flash")]}
    if runs_wgmma(library):
        contenders["wgmma"] = [library.bind("launch_attention_wgmma", *arguments)]
        targets["wgmma"] = [target(0.90, "cuDNN"), target(1.4, "flash")]
    return Problem(
        f"attention, head {head_size}, length {length}, {'causal' if causal else 'full'}",
        (2 if causal else 4) * q.numel() * length / 1e12,
        out,
        exact_attention(q, k, v, causal),
        (2e-3, 2e-3 if causal else 5e-4),  # Early causal rows average few rounding errors.
        contenders,
        targets,
        unit="TFLOP/s",
    )


def attention_problems(library: Library) -> Iterator[Problem]:
    for case in itertools.product((128, 64), (1024, 4096, 16384), (False, True)):
        yield attention_problem(library, *case)
