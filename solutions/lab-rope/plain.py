"""A plain rotary embedding: one pair for each thread, on a flat grid."""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

BLOCK_SIZE = 128


@triton.jit(do_not_specialize=["all_pairs", "heads", "pairs"])
def rope(
    x: tl.tensor,
    cosines: tl.tensor,
    sines: tl.tensor,
    all_pairs: int,
    heads: int,
    pairs: int,
    BLOCK_SIZE: tl.constexpr,
) -> None:
    index = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = index < all_pairs
    vector, pair = index // pairs, index % pairs
    cosine = tl.load(cosines + vector // heads * pairs + pair, mask=mask).to(tl.float32)
    sine = tl.load(sines + vector // heads * pairs + pair, mask=mask).to(tl.float32)
    firsts = x + vector * 2 * pairs + pair
    u = tl.load(firsts, mask=mask).to(tl.float32)
    v = tl.load(firsts + pairs, mask=mask).to(tl.float32)
    tl.store(firsts, u * cosine - v * sine, mask=mask)
    tl.store(firsts + pairs, v * cosine + u * sine, mask=mask)


def launch_rope(
    x: Tensor, cosines: Tensor, sines: Tensor, tokens: int, heads: int, head_size: int
) -> None:
    pairs = head_size // 2
    all_pairs = tokens * heads * pairs
    grid = (triton.cdiv(all_pairs, BLOCK_SIZE),)
    rope[grid](x, cosines, sines, all_pairs, heads, pairs, BLOCK_SIZE)
