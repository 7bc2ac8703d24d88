"""Times the exercise's Triton kernel with several tiles and warps. Needs a GPU and PyTorch."""

import runpy
from pathlib import Path

import torch
import triton

EXERCISE = Path(__file__).resolve().parents[2] / "exercises/10-num-warps/kernel.py"
add = runpy.run_path(str(EXERCISE))["add"]  # The kernel has no blanks.


def print_row(n: int, block_size: int, num_warps: int) -> None:
    x, y = torch.randn(n, device="cuda"), torch.randn(n, device="cuda")
    out = torch.empty_like(x)
    settings = {"BLOCK_SIZE": block_size, "num_warps": num_warps}
    launch = add[(triton.cdiv(n, block_size),)]
    milliseconds = triton.testing.do_bench(
        lambda: launch(x, y, out, n, **settings), return_mode="median"
    )
    torch.testing.assert_close(out, x + y)
    print(f"n = {n}, {settings}: {12 * n / milliseconds / 1e6:.0f} GB/s")


if __name__ == "__main__":
    print(torch.cuda.get_device_name())
    for block_size, num_warps in ((1024, 32), (4096, 32), (128, 4), (1024, 4)):
        print_row(2**26, block_size, num_warps)
    print_row(2**26 + 1, 1024, 4)
