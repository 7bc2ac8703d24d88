"""Lab: rotary position embedding. A tile's rows are vectors, and its columns are pairs."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

TILE_PAIRS = 1024  # Eight for each of 128 threads, which is 16 bytes of each array.


# Triton notes whether 16 divides `pairs` and each address. If so, the accesses are wide.
@triton.jit(do_not_specialize=["vectors", "heads"])
def rope(
    x: tl.tensor,
    cosines: tl.tensor,
    sines: tl.tensor,
    vectors: int,
    heads: int,
    pairs: int,
    TILE_ROWS: tl.constexpr,
    TILE_COLS: tl.constexpr,
) -> None:
    vector = tl.program_id(0) * TILE_ROWS + tl.arange(0, TILE_ROWS)[:, None]
    pair = tl.arange(0, TILE_COLS)[None, :]
    mask = (vector < vectors) & (pair < pairs)

    angles = vector // heads * pairs + pair
    cosine = tl.load(cosines + angles, mask=mask).to(tl.float32)
    sine = tl.load(sines + angles, mask=mask).to(tl.float32)

    firsts = x + vector * 2 * pairs + pair
    u = tl.load(firsts, mask=mask).to(tl.float32)
    v = tl.load(firsts + pairs, mask=mask).to(tl.float32)
    tl.store(firsts, u * cosine - v * sine, mask=mask)
    tl.store(firsts + pairs, v * cosine + u * sine, mask=mask)


def launch_rope(
    x: Tensor, cosines: Tensor, sines: Tensor, tokens: int, heads: int, head_size: int
) -> None:
    vectors, pairs = tokens * heads, head_size // 2
    tile_cols = triton.next_power_of_2(pairs)
    tile_rows = TILE_PAIRS // tile_cols
    grid = (triton.cdiv(vectors, tile_rows),)
    rope[grid](x, cosines, sines, vectors, heads, pairs, tile_rows, tile_cols)
