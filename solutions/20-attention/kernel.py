"""Lesson 20: attention, with no matrix of scores.

Each array holds one head after another, and a head is `length` rows of HEAD_SIZE halves. One
program owns TILE queries of one head.
"""

from typing import Any

import triton
import triton.language as tl

Tensor = Any  # An array in the GPU's memory. Outside the course, it is a torch.Tensor.

TILE = 64  # The queries of a program, and the keys of a step.


@triton.jit
def load_rows(head: tl.tensor, row: tl.tensor, length: int, HEAD_SIZE: tl.constexpr) -> tl.tensor:
    offsets = row[:, None] * HEAD_SIZE + tl.arange(0, HEAD_SIZE)[None, :]
    # [guard load_mask] mask=row[:, None] < length
    return tl.load(head + offsets, mask=row[:, None] < length, other=0.0)


@triton.jit
def sees(query: tl.tensor, key: tl.tensor, length: int, CAUSAL: tl.constexpr) -> tl.tensor:
    """`query` is a column of positions and `key` a row. A tile may reach beyond `length`."""
    # TODO: return whether each key takes part in each query's result.
    # [blank mask]
    visible = key < length
    if CAUSAL:
        visible = visible & (key <= query)
    return visible
    # [end]


@triton.jit(do_not_specialize=["length"])  # A row is 128 bytes, so any length keeps the loads wide.
def attention(
    q: tl.tensor,
    k: tl.tensor,
    v: tl.tensor,
    out: tl.tensor,
    length: int,
    scale: float,
    CAUSAL: tl.constexpr,
    HEAD_SIZE: tl.constexpr,
    TILE: tl.constexpr,
) -> None:
    head_start = tl.program_id(1).to(tl.int64) * length * HEAD_SIZE
    first_query = tl.program_id(0) * TILE
    query = first_query + tl.arange(0, TILE)
    queries = load_rows(q + head_start, query, length, HEAD_SIZE)

    # For each query: its largest score so far, the total of its weights, each
    # exp(score - largest), and the sum of those weights times their values.
    maxima = tl.full((TILE,), -float("inf"), dtype=tl.float32)
    totals = tl.zeros((TILE,), dtype=tl.float32)
    sums = tl.zeros((TILE, HEAD_SIZE), dtype=tl.float32)

    # TODO: one past the last key that any query of this program sees.
    # [blank end]
    end_key = tl.minimum(first_query + TILE, length) if CAUSAL else length

    for first_key in range(0, end_key, TILE):
        key = first_key + tl.arange(0, TILE)
        keys = load_rows(k + head_start, key, length, HEAD_SIZE)
        values = load_rows(v + head_start, key, length, HEAD_SIZE)
        scores = tl.dot(queries, tl.trans(keys)) * scale  # One row for each query.
        scores = tl.where(sees(query[:, None], key[None, :], length, CAUSAL), scores, -float("inf"))

        # TODO: each query's largest score, in this tile and all earlier ones.
        # [blank maximum]
        new_maxima = tl.maximum(maxima, tl.max(scores, axis=1))

        # TODO: rescale `totals` and `sums` from `maxima` to `new_maxima`.
        # [blank rescale]
        factors = tl.exp(maxima - new_maxima)
        totals *= factors
        sums *= factors[:, None]
        # [end]

        maxima = new_maxima
        weights = tl.exp(scores - maxima[:, None])

        # TODO: add this step's weights to `totals`. Update `sums` with one product of halves.
        # [blank add]
        totals += tl.sum(weights, axis=1)
        sums = tl.dot(weights.to(tl.float16), values, sums)
        # [end]

    offsets = head_start + query[:, None] * HEAD_SIZE + tl.arange(0, HEAD_SIZE)[None, :]
    # [guard store_mask] mask=query[:, None] < length
    tl.store(out + offsets, (sums / totals[:, None]).to(tl.float16), mask=query[:, None] < length)


def launch_attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    out: Tensor,
    heads: int,
    length: int,
    head_size: int,
    causal: int,
) -> None:
    grid = (triton.cdiv(length, TILE), heads)
    attention[grid](q, k, v, out, length, head_size**-0.5, bool(causal), head_size, TILE)
