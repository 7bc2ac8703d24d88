"""Triton's matrix product and attention, and the configurations that peers.py tries for each.

On Hopper, Triton turns tensor descriptors into TMA, and `tl.dot` on halves into wgmma.
"""

import math
from functools import partial

import torch
import triton
import triton.language as tl
from harness.triton_peers import Launch
from triton.tools.tensor_descriptor import TensorDescriptor

# Rows, columns and depth of a tile, then warps and stages.
FLOAT_TILES = [
    (128, 128, 16, 8, 3),
    (128, 128, 32, 8, 3),
    (128, 64, 32, 4, 3),
    (64, 128, 32, 4, 3),
    (64, 64, 32, 4, 3),
]
HALF_TILES = [
    (128, 256, 64, 8, 3),
    (128, 256, 64, 8, 4),
    (256, 128, 64, 8, 4),
    (128, 128, 64, 4, 3),
    (128, 128, 64, 8, 5),
    (64, 128, 64, 4, 4),
]
# Queries and keys of a tile, then warps and stages.
ATTENTION_TILES = [
    (128, 128, 8, 2),
    (128, 128, 8, 3),
    (128, 64, 8, 3),
    (128, 64, 4, 2),
    (64, 128, 4, 2),
    (64, 64, 4, 3),
]


@triton.jit
def my_corner(side: tl.tensor, M: tl.constexpr, N: tl.constexpr) -> tuple:
    """Consecutive programs go down a band of 8 tiles before they move right."""
    per_band = 8 * tl.cdiv(side, N)
    band_start = tl.program_id(0) // per_band * 8
    band_rows = tl.minimum(tl.cdiv(side, M) - band_start, 8)
    in_band = tl.program_id(0) % per_band
    return (band_start + in_band % band_rows) * M, in_band // band_rows * N


@triton.jit
def float_matmul(
    a: tl.tensor,
    b: tl.tensor,
    c: tl.tensor,
    side: tl.tensor,
    M: tl.constexpr,
    N: tl.constexpr,
    K: tl.constexpr,
) -> None:
    """K must divide the side."""
    first_row, first_col = my_corner(side, M, N)
    row = first_row + tl.arange(0, M)[:, None]
    col = first_col + tl.arange(0, N)[None, :]
    in_a = a + row * side + tl.arange(0, K)[None, :]
    in_b = b + tl.arange(0, K)[:, None] * side + col
    sums = tl.zeros([M, N], tl.float32)
    for k in range(0, side, K):
        left = tl.load(in_a + k, row < side, other=0.0)
        right = tl.load(in_b + k * side, col < side, other=0.0)
        sums = tl.dot(left, right, sums, input_precision="ieee")
    tl.store(c + row * side + col, sums, (row < side) & (col < side))


@triton.jit
def half_matmul(
    a: tl.tensor_descriptor,
    b: tl.tensor_descriptor,
    c: tl.tensor_descriptor,
    side: tl.tensor,
    M: tl.constexpr,
    N: tl.constexpr,
    K: tl.constexpr,
) -> None:
    row, col = my_corner(side, M, N)
    sums = tl.zeros([M, N], tl.float32)
    for k in range(0, side, K):
        sums = tl.dot(a.load([row, k]), b.load([k, col]), sums)
    c.store([row, col], sums.to(tl.float16))


@triton.jit
def attend(
    out: tl.tensor,
    largest: tl.tensor,
    total: tl.tensor,
    scores: tl.tensor,
    values: tl.tensor,
    SCALE: tl.constexpr,
) -> tuple:
    """One tile of the online softmax."""
    raised = tl.maximum(largest, tl.max(scores, 1) * SCALE)
    weights = tl.exp2(scores * SCALE - raised[:, None])
    factor = tl.exp2(largest - raised)
    out = tl.dot(weights.to(tl.float16), values, out * factor[:, None])
    return out, raised, total * factor + tl.sum(weights, 1)


@triton.jit
def attention(
    q: tl.tensor_descriptor,
    k: tl.tensor_descriptor,
    v: tl.tensor_descriptor,
    result: tl.tensor_descriptor,
    length: tl.tensor,
    CAUSAL: tl.constexpr,
    SCALE: tl.constexpr,
    HEAD: tl.constexpr,
    M: tl.constexpr,
    N: tl.constexpr,
) -> None:
    """M and N must divide the length. Late queries go first, since they have the most keys."""
    head_start = tl.program_id(1) * length
    first = head_start + length - (tl.program_id(0) + 1) * M
    queries = q.load([first, 0])
    out = tl.zeros([M, HEAD], tl.float32)
    largest = tl.full([M], -float("inf"), tl.float32)
    total = tl.zeros([M], tl.float32)
    unmasked_end = first // N * N if CAUSAL else head_start + length
    for key in range(head_start, unmasked_end, N):
        scores = tl.dot(queries, k.load([key, 0]).T)
        out, largest, total = attend(out, largest, total, scores, v.load([key, 0]), SCALE)
    if CAUSAL:
        for key in range(unmasked_end, first + M, N):
            visible = first + tl.arange(0, M)[:, None] >= key + tl.arange(0, N)[None, :]
            scores = tl.where(visible, tl.dot(queries, k.load([key, 0]).T), -float("inf"))
            out, largest, total = attend(out, largest, total, scores, v.load([key, 0]), SCALE)
    result.store([first, 0], (out / total[:, None]).to(tl.float16))


def in_tiles(x: torch.Tensor, rows: int, cols: int) -> TensorDescriptor:
    return TensorDescriptor.from_tensor(x.flatten(end_dim=-2), [rows, cols])


def fits(launch: Launch) -> bool:
    """Whether the card has the shared memory for it."""
    try:
        launch()
    except triton.OutOfResources:
        return False
    return True


def matmul_configs(a: torch.Tensor, b: torch.Tensor, c: torch.Tensor) -> list[Launch]:
    """For square matrices."""
    side, is_half = len(a), a.dtype == torch.half
    launches: list[Launch] = []
    for m, n, k, warps, stages in HALF_TILES if is_half else FLOAT_TILES:
        grid = (triton.cdiv(side, m) * triton.cdiv(side, n),)
        if is_half:
            tiles = in_tiles(a, m, k), in_tiles(b, k, n), in_tiles(c, m, n)
            kernel = partial(half_matmul[grid], *tiles)
        else:
            kernel = partial(float_matmul[grid], a, b, c)
        launches.append(partial(kernel, side, m, n, k, num_warps=warps, num_stages=stages))
    return list(filter(fits, launches))


def attention_configs(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, out: torch.Tensor, causal: bool
) -> list[Launch]:
    batch, heads, length, size = q.shape
    scale = math.log2(math.e) / math.sqrt(size)
    launches: list[Launch] = []
    for m, n, warps, stages in ATTENTION_TILES:
        tiles = (in_tiles(x, rows, size) for x, rows in ((q, m), (k, n), (v, n), (out, m)))
        kernel = partial(attention[(length // m, batch * heads)], *tiles, length, causal, scale)
        launches.append(partial(kernel, size, m, n, num_warps=warps, num_stages=stages))
    return list(filter(fits, launches))
