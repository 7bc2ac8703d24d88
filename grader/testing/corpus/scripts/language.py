"""Much of triton.language, each part against PyTorch."""

import torch
import triton
import triton.language as tl


def close(a, b, tol=1e-4):
    torch.testing.assert_close(a.cpu().double(), b.cpu().double(), atol=tol, rtol=tol)


def randn(*size, **options):
    return torch.randn(*size, device="cuda", **options)


@triton.jit
def mul(a, b):
    return a * b


@triton.jit
def kernel_scan(x, o, oi, N: tl.constexpr):
    i = tl.arange(0, N)
    v = tl.load(x + i)
    tl.store(o + i, tl.cumsum(v, 0))
    tl.store(o + N + i, tl.sort(v))
    tl.store(o + 2 * N + i, tl.flip(v, 0))
    tl.store(o + 3 * N + i, tl.associative_scan(v * 0.01 + 1, 0, mul, reverse=True))
    tl.store(o + 4 * N + i, tl.gather(v, (i * 7) % N, 0))
    tl.store(o + 5 * N + i, tl.softmax(v, 0))
    tl.store(oi, tl.argmax(v, 0))
    tl.store(oi + 1, tl.xor_sum(i * 5, 0))
    tl.store(oi + 2, tl.sum(i, 0))


def scans():
    for N in 16, 512:
        x = randn(N)
        o = torch.empty(6, N, device="cuda")
        oi = torch.empty(3, dtype=torch.int64, device="cuda")
        kernel_scan[(1,)](x, o, oi, N)
        close(o[0], x.cumsum(0))
        close(o[1], x.sort()[0])
        close(o[2], x.flip(0))
        close(o[3], (x * 0.01 + 1).flip(0).cumprod(0).flip(0))
        close(o[4], x[torch.arange(N) * 7 % N])
        close(o[5], x.softmax(0))
        assert oi[0] == x.argmax()


@triton.jit
def kernel_inplace(x, s, N: tl.constexpr):
    i = tl.program_id(0) * N + tl.arange(0, N)
    tl.store(x + i, tl.load(x + i) * 2)
    tl.store(s + tl.program_id(0), tl.load(s + tl.program_id(0)) + 1)


def inplace():
    for N in 8, 64, 256:
        x = randn(3 * N)
        y = x.clone()
        s = torch.zeros(3, device="cuda")
        kernel_inplace[(3,)](x, s, N)
        close(x, 2 * y)
        close(s, torch.ones(3))


@triton.jit
def kernel_inplace_row(x, n, BLOCK: tl.constexpr):
    for start in range(0, n, BLOCK):
        p = x + tl.program_id(0) * n + start + tl.arange(0, BLOCK)
        tl.store(p, tl.load(p) + 1)


def inplace_row():
    x = randn(2 * 4096)
    y = x.clone()
    kernel_inplace_row[(2,)](x, 4096, 32)
    close(x, y + 1)


@triton.jit
def kernel_rope(x, c, D: tl.constexpr):
    p = x + tl.program_id(0) * 2 * D
    i = tl.arange(0, D)
    a = tl.load(p + i)
    b = tl.load(p + D + i)
    w = tl.load(c + i)
    tl.store(p + i, a * w - b)
    tl.store(p + D + i, b * w + a)


def rope():
    x = randn(5, 64)
    y = x.clone()
    c = randn(32)
    kernel_rope[(5,)](x, c, 32)
    close(x[:, :32], y[:, :32] * c - y[:, 32:])


@triton.jit
def kernel_dot(a, b, c, M: tl.constexpr, K: tl.constexpr, P: tl.constexpr):
    i = tl.arange(0, M)
    k = tl.arange(0, K)
    tl.store(
        c + i[:, None] * M + i[None, :],
        tl.dot(
            tl.load(a + i[:, None] * K + k[None, :]),
            tl.load(b + k[:, None] * M + i[None, :]),
            input_precision=P,
        ),
    )


def dots():
    for dt, P, tol, M in (
        (torch.float32, "tf32", 5e-2, 64),
        (torch.float32, "ieee", 1e-4, 16),
        (torch.float32, "tf32x3", 1e-4, 16),
        (torch.bfloat16, None, 1e-3, 64),
        (torch.float64, "ieee", 1e-9, 16),
        (torch.float16, None, 1e-3, 4),
    ):
        a, b = randn(M, 32, dtype=dt), randn(32, M, dtype=dt)
        c = torch.empty(M, M, device="cuda", dtype=torch.float64)
        kernel_dot[(1,)](a, b, c, M, 32, P)
        close(c, a.double() @ b.double(), tol)
    a, b = (torch.randint(-128, 127, (64, 64), device="cuda", dtype=torch.int8) for _ in "ab")
    c = torch.empty(64, 64, device="cuda", dtype=torch.int32)
    kernel_dot[(1,)](a, b, c, 64, 64, None)
    close(c, a.double() @ b.double())


@triton.jit
def kernel_atom(x, h, f, m, i64, N: tl.constexpr):
    i = tl.arange(0, N)
    v = tl.load(x + tl.program_id(0) * N + i)
    tl.atomic_add(h + i, v.to(h.dtype.element_ty))
    tl.atomic_max(m + i, v)
    tl.atomic_min(m + N + i, v, sem="relaxed")
    tl.atomic_add(f + i, v, scope="sys")
    old = tl.atomic_add(i64, 1)
    tl.atomic_or(i64 + 1, 1 << old)
    tl.atomic_cas(i64 + 2, tl.full((), 0, tl.int64), old * 0 + 5)


def atomics():
    for dt in torch.float16, torch.bfloat16:
        x = randn(4, 512)
        h = torch.zeros(512, device="cuda", dtype=dt)
        f = torch.zeros(512, device="cuda")
        m = torch.zeros(2, 512, device="cuda")
        i = torch.zeros(3, dtype=torch.long, device="cuda")
        kernel_atom[(4,)](x, h, f, m, i, 512)
        close(h, x.sum(0), 0.1)
        close(f, x.sum(0))
        close(m[0], x.amax(0).clamp(min=0))
        assert i.tolist() == [4, 15, 5]


@triton.jit
def kernel_math(x, o, N: tl.constexpr):
    i = tl.arange(0, N)
    v = tl.load(x + i, eviction_policy="evict_last", cache_modifier="")
    u = tl.load(x + i, cache_modifier=".cg")
    f = v.to(tl.float32)
    r = (
        tl.sigmoid(f)
        + tl.erf(f)
        + tl.floor(f)
        + tl.ceil(f)
        + tl.sqrt_rn(tl.abs(f))
        + tl.rsqrt(tl.abs(f) + 1)
        + tl.clamp(v, -1.0, 1.0)
        + tl.div_rn(f, 3.0)
        + tl.log(f * f + 1)
        + tl.cos(f)
        + tl.maximum(v, u * 2, propagate_nan=tl.PropagateNan.ALL)
        + f % 0.75
    )
    tl.store(o + i, r, cache_modifier=".cs")


def maths():
    for dt in torch.float32, torch.float16, torch.bfloat16:
        x = randn(256, dtype=dt)
        o = torch.empty(256, device="cuda")
        kernel_math[(1,)](x, o, 256)
        f = x.float()
        close(
            o,
            f.sigmoid()
            + f.erf()
            + f.floor()
            + f.ceil()
            + f.abs().sqrt()
            + (f.abs() + 1).rsqrt()
            + f.clamp(-1, 1)
            + f / 3
            + (f * f + 1).log()
            + f.cos()
            + torch.maximum(f, 2 * f)
            + torch.fmod(f, 0.75),
            2e-3,
        )


@triton.jit
def kernel_cast(x, o, n, N: tl.constexpr):
    i = tl.arange(0, N)
    tl.store(o + i, tl.load(x + i, mask=i < n).to(o.dtype.element_ty), mask=i < n)


def casts():
    for a, b in [
        (torch.float32, torch.bool),
        (torch.bool, torch.int8),
        (torch.uint8, torch.bfloat16),
        (torch.float16, torch.float8_e5m2),
        (torch.float8_e5m2, torch.bfloat16),
        (torch.int16, torch.float64),
        (torch.bfloat16, torch.int64),
    ]:
        x = torch.randint(0, 5, (1008,), device="cuda").to(a)
        o = torch.empty(1008, device="cuda", dtype=b)
        kernel_cast[(1,)](x, o, 1008, 1024)
        close(o.float(), x.to(b).float())


@triton.jit(noinline=True)
def far(p, v):
    tl.store(p, v + 1)


@triton.heuristics({"B": lambda a: 32})
@triton.jit
def kernel_misc(ts, o, nothing, flag, big, B: tl.constexpr):
    i = tl.arange(0, B)
    a = tl.load(ts[0] + i)
    b = tl.load(ts[1] + i)
    tl.store(o + tl.arange(0, 2 * B), tl.interleave(a, b) * ts[2])
    c = tl.inline_asm_elementwise(
        "add.f32 $0, $1, $2;", "=r,r,r", [a, b], dtype=tl.float32, is_pure=True, pack=1
    )
    if flag:
        tl.store(o + 2 * B + i, c)
    far(o + 3 * B, (big >> 32).to(tl.float32))


def misc():
    x = randn(70)
    o = torch.empty(97, device="cuda")
    kernel_misc[(1,)]((x[3:], x[35:], 2.0), o, None, True, 1 << 34)
    close(o[:64:2], 2 * x[3:35])
    close(o[64:96], x[3:35] + x[35:67])
    assert o[96] == 5


@triton.jit
def kernel_red(x, r, c, t, M: tl.constexpr, N: tl.constexpr):
    i = tl.arange(0, M)
    j = tl.arange(0, N)
    v = tl.load(x + i[:, None] * N + j[None, :])
    tl.store(r + i, tl.sum(v * v, 1))
    tl.store(c + j, tl.max(v, 0))
    tl.store(t + j[:, None] * M + i[None, :], tl.trans(tl.cumsum(v, 1)))


def reductions():
    for M, N in (4, 8), (32, 64):
        x = randn(M, N)
        r, c, t = (torch.empty(s, device="cuda") for s in (M, N, (N, M)))
        kernel_red[(1,)](x, r, c, t, M, N)
        close(r, (x * x).sum(1))
        close(c, x.amax(0))
        close(t, x.cumsum(1).T)


@triton.jit
def kernel_last(x, part, count, out, N: tl.constexpr, P: tl.constexpr):
    tl.store(part + tl.program_id(0), tl.sum(tl.load(x + tl.program_id(0) * N + tl.arange(0, N))))
    if tl.atomic_add(count, 1) == P - 1:
        tl.store(out, tl.sum(tl.load(part + tl.arange(0, P), volatile=True)))


def last_block():
    x = randn(8, 256)
    o = torch.empty(1, device="cuda")
    kernel_last[(8,)](
        x, torch.empty(8, device="cuda"), torch.zeros(1, dtype=torch.int32, device="cuda"), o, 256, 8
    )
    close(o[0], x.sum())


torch.manual_seed(0)
scans()
inplace()
inplace_row()
rope()
dots()
atomics()
maths()
casts()
misc()
reductions()
last_block()
print("ok")
