"""Tensor descriptors from the host and the device, 8-bit floats, a cluster, and split warps."""

import torch
import triton
import triton.language as tl
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def product(a, b, c, K, SPLIT: tl.constexpr):
    rows = tl.make_tensor_descriptor(a, [128, K], [K, 1], [128, 64])
    total = tl.zeros((128, 128), tl.float32)
    for k in tl.range(0, K, 64, warp_specialize=SPLIT):
        total = tl.dot(rows.load([0, k]), b.load([0, k]).T, total)
    tl.store(c + tl.arange(0, 128)[:, None] * 128 + tl.arange(0, 128)[None, :], total.to(c.dtype.element_ty))


triton.set_allocator(lambda size, alignment, stream: torch.empty(size, dtype=torch.int8, device="cuda"))
torch.manual_seed(0)
for dtype, options in (
    (torch.float8_e4m3fn, {}),
    (torch.float8_e5m2, {}),
    (torch.float16, {"num_ctas": 2}),
    (torch.float16, {"SPLIT": True}),
):
    a, b = (torch.randint(-2, 3, (128, 144), device="cuda").to(dtype) for _ in range(2))
    c = torch.empty(128, 128, dtype=dtype, device="cuda")
    product[(1,)](a, TensorDescriptor.from_tensor(b, [128, 64]), c, 144, **{"SPLIT": False, **options})
    assert torch.equal(c.float(), (a.float() @ b.float().T).to(dtype).float())
print("ok")
