"""`python kernels.py FOLDER` writes these kernels' PTX, and prints what their launches need.

The files here are from Triton 3.6 on an H200, less their comments and debug sections.
"""
import sys
from pathlib import Path

import torch
import triton
import triton.language as tl


@triton.jit
def matmul_tma(a, b, c, m, n, k, TILE: tl.constexpr, STEP: tl.constexpr, SPLIT: tl.constexpr):
    left = tl.make_tensor_descriptor(a, [m, k], [k, 1], [TILE, STEP])
    right = tl.make_tensor_descriptor(b, [k, n], [n, 1], [STEP, TILE])
    out = tl.make_tensor_descriptor(c, [m, n], [n, 1], [TILE, TILE])
    row, col = tl.program_id(0) * TILE, tl.program_id(1) * TILE
    sums = tl.zeros((TILE, TILE), tl.float32)
    for first in tl.range(0, k, STEP, warp_specialize=SPLIT):
        sums = tl.dot(left.load([row, first]), right.load([first, col]), sums)
    out.store([row, col], sums.to(tl.float16))


@triton.jit
def attention(q, k, v, out, length, TILE: tl.constexpr, KEYS: tl.constexpr, HEAD: tl.constexpr):
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)
    dims = tl.arange(0, HEAD)
    queries = tl.load(q + rows[:, None] * HEAD + dims[None, :], rows[:, None] < length, 0.0)
    top = tl.full((TILE,), -float("inf"), tl.float32)
    total = tl.zeros((TILE,), tl.float32)
    sums = tl.zeros((TILE, HEAD), tl.float32)
    for first in range(0, length, KEYS):
        keys = first + tl.arange(0, KEYS)
        places = keys[:, None] * HEAD + dims[None, :]
        scores = tl.dot(queries, tl.load(k + places, keys[:, None] < length, 0.0).T) * 0.125
        scores = tl.where(keys[None, :] < length, scores, -float("inf"))
        new_top = tl.maximum(top, tl.max(scores, 1))
        weights = tl.exp(scores - new_top[:, None])
        fade = tl.exp(top - new_top)
        total = total * fade + tl.sum(weights, 1)
        sums = tl.dot(weights.to(tl.float16), tl.load(v + places, keys[:, None] < length, 0.0), sums * fade[:, None])
        top = new_top
    tl.store(out + rows[:, None] * HEAD + dims[None, :], (sums / total[:, None]).to(tl.float16), rows[:, None] < length)


def save(name: str, launch) -> None:
    kernel = launch()
    torch.cuda.synchronize()
    Path(sys.argv[1], f"{name}.ptx").write_text(kernel.asm["ptx"])
    m = kernel.metadata
    print(name, m.shared, m.num_warps, m.num_ctas, m.global_scratch_size, flush=True)


triton.set_allocator(lambda size, alignment, stream: torch.empty(size, dtype=torch.int8, device="cuda"))
x = [torch.randn(1 << 20, dtype=torch.float16, device="cuda") for _ in range(4)]
save("matmul_tma", lambda: matmul_tma[2, 2](*x[:3], 112, 80, 208, 64, 32, False, num_stages=3))
save("attention", lambda: attention[3,](*x, 176, 64, 32, 64, num_stages=2))
save("matmul_split", lambda: matmul_tma[1, 1](*x[:3], 112, 80, 208, 128, 64, True, num_stages=3))
