"""Lesson 15's CUDA softmax as a PyTorch operator. Needs a GPU, nvcc and PyTorch for CUDA.

Usage: python docs/pytorch/cuda_operator.py [KERNEL.cu]
"""

import ctypes
import functools
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

COURSE = Path(__file__).resolve().parents[2]
KERNEL = Path(sys.argv[1]) if len(sys.argv) > 1 else COURSE / "exercises/15-softmax/kernel.cu"
SKIPPED = 77  # The exit code by which a test says that it could not run.


@functools.cache
def load_launcher() -> Callable[[int, int, int, int], None]:
    """Compiles the kernel for this machine's GPU, and returns its `extern "C"` function."""
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "kernel.so")
        flags = ["-O3", "-std=c++17", "-arch=native", "-shared", "-Xcompiler", "-fPIC"]
        include = COURSE / "lessons/include"
        if subprocess.call(["nvcc", *flags, f"-I{include}", KERNEL, "-o", library]) != 0:
            sys.exit(f"{KERNEL} does not compile. Does it pass `./grade check 15`?")
        launcher = ctypes.CDLL(str(library)).launch_softmax
    launcher.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_int]
    launcher.restype = None
    return launcher


@torch.library.custom_op("warpschool::softmax", mutates_args=(), device_types="cuda")
def softmax(x: torch.Tensor) -> torch.Tensor:
    """The softmax of each row of a matrix of floats."""
    # The kernel gets a bare address, so everything that it assumes must be checked here.
    if x.dim() != 2 or x.dtype != torch.float32:
        raise ValueError(f"softmax needs a matrix of float32, not {x.dtype} {tuple(x.shape)}")
    x = x.contiguous()
    out = torch.empty_like(x)

    # The lesson's launcher always uses the default stream, and the caller may be on another.
    with torch.cuda.device(x.device):
        caller, default = torch.cuda.current_stream(), torch.cuda.default_stream()
        default.wait_stream(caller)
        load_launcher()(x.data_ptr(), out.data_ptr(), x.size(0), x.size(1))
        caller.wait_stream(default)
    return out


@softmax.register_fake
def softmax_shape(x: torch.Tensor) -> torch.Tensor:
    """Tells torch.compile what the result looks like, without running the kernel."""
    return x.new_empty(x.shape)


def keep_output(ctx: Any, inputs: tuple[torch.Tensor], output: torch.Tensor) -> None:
    ctx.save_for_backward(output)


def softmax_backward(ctx: Any, out_grad: torch.Tensor) -> torch.Tensor:
    (out,) = ctx.saved_tensors
    return out * (out_grad - (out * out_grad).sum(dim=1, keepdim=True))


softmax.register_autograd(softmax_backward, setup_context=keep_output)


def compare_with_pytorch(x: torch.Tensor) -> None:
    x = x.requires_grad_()
    out_grad = torch.randn_like(x)
    ours, theirs = softmax(x), torch.softmax(x, dim=1)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(
        torch.autograd.grad(ours, x, out_grad), torch.autograd.grad(theirs, x, out_grad)
    )


def main() -> None:
    if not torch.cuda.is_available():
        print("skipped: PyTorch finds no GPU")
        sys.exit(SKIPPED)
    torch.manual_seed(0)
    compare_with_pytorch(torch.randn(37, 781, device="cuda"))
    compare_with_pytorch(torch.randn(781, 37, device="cuda").T)  # Not contiguous.
    with torch.cuda.stream(torch.cuda.Stream()):
        compare_with_pytorch(torch.randn(4096, 2500, device="cuda"))
    torch.library.opcheck(softmax, (torch.randn(5, 300, device="cuda", requires_grad=True),))
    print(f"The results and the gradients match PyTorch's, on {torch.cuda.get_device_name()}.")


if __name__ == "__main__":
    main()
