"""findings.py NAME makes one mistake. A comment names the mistakes that are on its line."""
import sys

import helpers
import torch
import triton
import triton.language as tl


@triton.jit
def copy(x, out, BLOCK: tl.constexpr):
    tl.store(out + tl.arange(0, BLOCK), helpers.fetch(x, BLOCK))


@triton.jit
def follow(table, out):
    tl.store(out + tl.arange(0, 128), helpers.fetch(tl.load(table).to(tl.pointer_type(tl.float32)), 128))


@triton.jit
def shift(x):
    offsets = tl.arange(0, 128)
    tl.store(x + offsets, tl.load(x + offsets + 1, mask=offsets < 127, other=0))  # <- shift


@triton.jit
def count(total):
    tl.store(total, tl.load(total) + 1)  # <- count


@triton.jit
def ticket(counter, out):
    mine = tl.load(counter)
    tl.store(counter, mine + 1)  # <- ticket
    tl.store(out + tl.arange(0, 128), mine)


@triton.jit
def misspelt(x):
    tl.store(x, valeu)  # noqa: F821  # <- misspelt


x, out = torch.ones(128, device="cuda"), torch.empty(256, device="cuda")
tuned = triton.autotune([triton.Config({"BLOCK": 128}), triton.Config({"BLOCK": 256})], key=[])(copy)
{
    "view": lambda: copy[(1,)](x[8:], out, 128),
    "tuned": lambda: tuned[(1,)](x, out),
    "table": lambda: follow[(1,)](torch.tensor([x[64:].data_ptr()], device="cuda"), out),
    "half_written": lambda: copy[(1,)](out[:64].zero_(), x, 128),
    "tail": lambda: (copy[(1,)](x, out, 64), out[:64].sum(), out.cpu()[:100].sum()),  # <- tail
    "tested": lambda: (copy[(1,)](x, out, 64), torch.testing.assert_close(out[:128], x)),
    "cpu": lambda: copy[(1,)](x.cpu() * 2, out, 128),  # <- cpu
    "shift": lambda: shift[(1,)](x),
    "count": lambda: count[(4,)](x),
    "ticket": lambda: ticket[(1,)](x, out),
    "misspelt": lambda: misspelt[(1,)](x),
    "graph": lambda: torch.cuda.CUDAGraph(),  # <- graph
    "endless": lambda: all(True for _ in iter(int, 1)),  # <- endless
    "exit": lambda: sys.exit(7),
}[sys.argv[1]]()
