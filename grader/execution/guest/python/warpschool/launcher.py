"""Turns the arguments of a launch into the bytes of a kernel's parameters."""
import contextlib
import math
import operator
import struct
from collections.abc import Iterator
from typing import Any, Protocol

from triton.runtime import _allocation

from .device import Address, Device, Shape
from .mistakes import BadGrid

_INTEGER_BYTES = {"1": 1, "8": 1, "16": 2, "32": 4, "64": 8}
_FLOAT_CODES = {"fp16": "=e", "fp32": "=f", "f32": "=f", "fp64": "=d"}
# Triton numbers three of the element types of a tensor map as device code does.
_TENSOR_MAP_TYPES = {8: 10, 9: 8, 10: 9}


class Memory(Protocol):
    """Where the tensors of a launch are."""

    def address_of(self, name: str, tensor: Any) -> Address: ...

    def on_device(self) -> contextlib.AbstractContextManager[None]:
        """Surrounds a launch whose tensors have each been given to `address_of`."""


def _scalar(kind: str, value: Any) -> bytes:
    if kind == "bf16":
        return _scalar("fp32", value)[2:]
    if kind in _FLOAT_CODES:
        try:
            return struct.pack(_FLOAT_CODES[kind], value)
        except OverflowError:
            return struct.pack(_FLOAT_CODES[kind], math.copysign(math.inf, value))
    size = _INTEGER_BYTES[kind[1:]]
    return int(operator.index(value) % 256**size).to_bytes(size, "little")


class Launcher:
    """One for each compiled kernel. Triton calls it as it calls the launcher that it compiles from C."""

    def __init__(self, device: Device, memory: Memory, source: Any, metadata: Any) -> None:
        self._device = device
        self._memory = memory
        self._signature = source.signature
        self._metadata = metadata

    def __call__(self, x: int, y: int, z: int, stream: int, function: int, packed_metadata: object,
                 launch_metadata: object, on_enter: Any, on_exit: Any, *arguments: Any) -> None:
        metadata = self._metadata
        if not all(hasattr(size, "__index__") and 0 <= size < 2**31 for size in (x, y, z)):
            raise BadGrid((x, y, z))
        grid = (operator.index(x) * metadata.num_ctas, operator.index(y), operator.index(z))
        if 0 in grid:
            return
        descriptors = iter(getattr(metadata, "tensordesc_meta", None) or ())
        parameters = [
            part
            for (name, kind), value in zip(self._signature.items(), arguments)
            for part in self._parts(str(name), kind, value, descriptors)
        ]
        scratch = None
        if metadata.global_scratch_size:
            size = math.prod(grid) * metadata.global_scratch_size
            scratch = _allocation._allocator.get()(size, metadata.global_scratch_align, stream)
        parameters += [self._pointer("scratch", scratch), self._pointer("profile", None)]
        if on_enter:
            on_enter(launch_metadata)
        with self._memory.on_device():
            shape = Shape(grid, 32 * metadata.num_warps, metadata.shared, metadata.num_ctas, metadata.launch_cooperative_grid)
            self._device.launch(function, shape, parameters)
        if on_exit:
            on_exit(launch_metadata)

    def _pointer(self, name: str, value: Any) -> bytes:
        is_number = value is None or isinstance(value, int)
        return struct.pack("=Q", (value or 0) if is_number else self._memory.address_of(name, value))

    def _parts(self, name: str, kind: Any, value: Any, descriptors: Iterator[dict[str, Any]]) -> Iterator[bytes]:
        if isinstance(kind, tuple):
            for index, (inner_kind, inner_value) in enumerate(zip(kind, value)):
                yield from self._parts(f"{name}[{index}]", inner_kind, inner_value, descriptors)
        elif kind.startswith("*"):
            yield self._pointer(name, value)
        elif kind.startswith("tensordesc"):
            yield from self._descriptor(name, value, next(descriptors, None))
        elif kind != "constexpr":
            yield _scalar(kind, value)

    def _descriptor(self, name: str, descriptor: Any, layout: dict[str, Any] | None) -> Iterator[bytes]:
        shape, strides = list(descriptor.shape), list(descriptor.strides)
        fills_nan = descriptor.padding == "nan"
        if layout is None:  # Before Hopper, the compiler turns it into plain loads and stores.
            yield self._pointer(name, descriptor.base)
            yield from (_scalar("i64", number) for number in shape + strides)
            yield _scalar("i1", fills_nan)
        else:
            yield self._device.tensor_map(
                _TENSOR_MAP_TYPES.get(layout["elem_type"], layout["elem_type"]),
                self._memory.address_of(name, descriptor.base),
                shape[::-1],
                [stride * layout["elem_size"] for stride in strides[-2::-1]],
                layout["block_size"][::-1],
                layout["swizzle"],
                fills_nan,
            )
        yield from (_scalar("i32", size) for size in shape)
        yield from (_scalar("i64", stride) for stride in strides)
