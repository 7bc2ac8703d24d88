"""The ways in which scripts ask PyTorch for CUDA."""

import copy
import io

import torch
import triton
import triton.language as tl


def close(a, b, tol=1e-4):
    torch.testing.assert_close(a.cpu().double(), b.cpu().double(), atol=tol, rtol=tol)


def randn(*size, **options):
    return torch.randn(*size, device="cuda", **options)


@triton.jit
def kernel_inplace(x, s, N: tl.constexpr):
    i = tl.program_id(0) * N + tl.arange(0, N)
    tl.store(x + i, tl.load(x + i) * 2)
    tl.store(s + tl.program_id(0), tl.load(s + tl.program_id(0)) + 1)


@torch.library.custom_op("my::double", mutates_args=(), device_types="cuda")
def double(x: torch.Tensor) -> torch.Tensor:
    assert x.is_cuda
    y = x.clone()
    kernel_inplace[(1,)](y, torch.zeros(1, device="cuda"), 256)
    return y


def pytorch():
    close(double(torch.ones(256).cuda()), torch.full((256,), 2.0))
    m = torch.nn.Sequential(torch.nn.Linear(4, 4), torch.nn.LayerNorm(4)).to("cuda")
    assert m[0].weight.is_cuda and next(m.parameters()).device.type == "cuda"
    opt = torch.optim.AdamW(m.parameters())
    m(randn(2, 4)).sum().backward()
    opt.step()
    assert m[0].weight.grad.is_cuda
    assert (
        not m.cpu()[0].weight.is_cuda
        and m.cuda().half()[0].weight.is_cuda
        and torch.nn.Linear(2, 2, device="cuda").weight.is_cuda
    )
    g = torch.Generator(device="cuda").manual_seed(1)
    torch.rand(3, device="cuda", generator=g).cpu().numpy()
    torch.cuda.manual_seed(3)
    x = torch.ones(3)
    y = x.to("cuda:0")
    y += 1
    assert (
        x[0] == 1
        and not x.is_cuda
        and y.to(0) is y
        and x.to(y).is_cuda
        and x.to(device=y.device, dtype=torch.half).is_cuda
        and x.type_as(y).is_cuda
    )
    assert (
        torch.as_tensor([1], device="cuda").is_cuda
        and torch.as_tensor(x, device="cuda").is_cuda
        and not x.is_cuda
        and y.new_zeros(2).is_cuda
        and not torch.zeros_like(y, device="cpu").is_cuda
    )
    with torch.device("cuda"):
        assert torch.ones(2).is_cuda
    with torch.cuda.device(y.device), torch.cuda.stream(torch.cuda.Stream()), torch.autocast("cuda"):
        assert (randn(2, 2) @ randn(2, 2)).dtype == torch.half
    z = copy.deepcopy(y)
    assert z.is_cuda
    f = io.BytesIO()
    torch.save(y, f)
    assert str(y.device) == "cuda:0"
    assert (
        (y * 2).is_cuda
        and (2 - y).is_cuda
        and y.norm().is_cuda
        and torch.nn.functional.softmax(y, 0).is_cuda
        and torch.einsum("i,i", y, y).is_cuda
        and y.split(1)[0].is_cuda
    )
    w = randn(256)
    kernel_inplace[(1,)](w, y, 256)
    copy.deepcopy(w)
    torch.save(w, f)
    s, e = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    s.record()
    e.record()
    torch.cuda.synchronize()
    print(f"{s.elapsed_time(e):.2f} ms", "%f ms" % triton.testing.do_bench(lambda: 0))  # noqa: UP031
    torch.set_default_device("cuda")
    assert torch.arange(3).is_cuda and torch.nn.Linear(2, 2).weight.is_cuda


torch.manual_seed(0)
pytorch()
print("ok")
