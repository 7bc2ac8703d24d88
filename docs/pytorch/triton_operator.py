"""A Triton operator with its backward pass, which trains a small layer.

Usage: ./grade run docs/pytorch/triton_operator.py, or with a GPU, plain python.
"""

from typing import Any

import torch
import triton
import triton.language as tl

BLOCK_SIZE = 1024
STEPS = 60
LEARNING_RATE = 0.5


@triton.jit
def swiglu_forward(
    gate: tl.tensor, value: tl.tensor, out: tl.tensor, n: int, BLOCK_SIZE: tl.constexpr
) -> None:
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = offsets < n
    gates = tl.load(gate + offsets, mask=mask).to(tl.float32)
    values = tl.load(value + offsets, mask=mask).to(tl.float32)
    tl.store(out + offsets, gates * tl.sigmoid(gates) * values, mask=mask)


@triton.jit
def swiglu_backward(
    gate: tl.tensor,
    value: tl.tensor,
    out_grad: tl.tensor,
    gate_grad: tl.tensor,
    value_grad: tl.tensor,
    n: int,
    BLOCK_SIZE: tl.constexpr,
) -> None:
    offsets = tl.program_id(0) * BLOCK_SIZE + tl.arange(0, BLOCK_SIZE)
    mask = offsets < n
    gates = tl.load(gate + offsets, mask=mask).to(tl.float32)
    values = tl.load(value + offsets, mask=mask).to(tl.float32)
    grads = tl.load(out_grad + offsets, mask=mask).to(tl.float32)

    sigmoid = tl.sigmoid(gates)  # Cheaper to compute again than to store and load.
    silu = gates * sigmoid
    silu_slope = sigmoid + silu * (1.0 - sigmoid)
    tl.store(gate_grad + offsets, grads * values * silu_slope, mask=mask)
    tl.store(value_grad + offsets, grads * silu, mask=mask)


class SwiGLU(torch.autograd.Function):
    """silu(gate) * value, in one kernel each way."""

    @staticmethod
    def forward(ctx: Any, gate: torch.Tensor, value: torch.Tensor) -> torch.Tensor:
        if gate.shape != value.shape:
            raise ValueError(f"the shapes {tuple(gate.shape)} and {tuple(value.shape)} differ")
        gate, value = gate.contiguous(), value.contiguous()
        ctx.save_for_backward(gate, value)
        out = torch.empty_like(gate)
        n = gate.numel()
        swiglu_forward[(triton.cdiv(n, BLOCK_SIZE),)](gate, value, out, n, BLOCK_SIZE)
        return out

    @staticmethod
    def backward(ctx: Any, out_grad: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        gate, value = ctx.saved_tensors
        out_grad = out_grad.contiguous()  # After a sum, it is one float with strides of zero.
        gate_grad, value_grad = torch.empty_like(gate), torch.empty_like(value)
        n = gate.numel()
        grid = (triton.cdiv(n, BLOCK_SIZE),)
        swiglu_backward[grid](gate, value, out_grad, gate_grad, value_grad, n, BLOCK_SIZE)
        return gate_grad, value_grad


class GatedLayer(torch.nn.Module):
    """The feed-forward layer of most recent language models."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.up = torch.nn.Linear(width, 2 * hidden, device="cuda")
        self.down = torch.nn.Linear(hidden, width, device="cuda")

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        gate, value = self.up(x).chunk(2, dim=-1)
        return self.down(SwiGLU.apply(gate, value))


def compare_with_pytorch() -> None:
    inputs = [torch.randn(37, 50, device="cuda", requires_grad=True) for _ in range(2)]
    ours = SwiGLU.apply(*inputs)
    theirs = torch.nn.functional.silu(inputs[0]) * inputs[1]
    torch.testing.assert_close(ours, theirs)
    for out_grad in (torch.randn_like(ours), torch.ones(1, device="cuda").expand_as(ours)):
        torch.testing.assert_close(
            torch.autograd.grad(ours, inputs, out_grad, retain_graph=True),
            torch.autograd.grad(theirs, inputs, out_grad, retain_graph=True),
        )
    print("The results and the gradients match PyTorch's.")


def train() -> None:
    """Teaches the layer to multiply each input by its neighbour, which no linear layer can do."""
    x = torch.randn(100, 4, device="cuda")
    target = x * x.roll(1, dims=1)
    layer = GatedLayer(width=4, hidden=24)
    losses = []
    for step in range(STEPS + 1):
        loss = torch.nn.functional.mse_loss(layer(x), target)
        layer.zero_grad()
        loss.backward()
        with torch.no_grad():
            for parameter in layer.parameters():
                parameter -= LEARNING_RATE * parameter.grad
        losses.append(loss.item())
        if step % 20 == 0:
            print(f"step {step:2}: loss {losses[-1]:.4f}")
    assert losses[-1] < losses[0] / 10, "the layer did not learn"


if __name__ == "__main__":
    torch.manual_seed(0)
    compare_with_pytorch()
    train()
