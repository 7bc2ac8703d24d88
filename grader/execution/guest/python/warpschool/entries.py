"""Loads a kernel.py, and calls its entries as execution/protocol/entry.h describes."""
import numbers
import struct
import sys
import types
from typing import Any

import triton
import triton.language as tl

from . import compiler, places, wire
from .device import Device
from .driver import Driver
from .mistakes import BadParameters, BadResult, NoEntry
from .tensor import CODES, DeviceTensors, Tensor

_NONE, _INTEGER, _FLOAT, _DOUBLE, _HOST_MEMORY = range(5)
_TYPES = {"half": tl.float16, "float": tl.float32, "double": tl.float64, "byte": tl.uint8, "short": tl.int16,
          "int": tl.int32, "unsigned int": tl.uint32, "long": tl.int64}


def prepare_triton() -> None:
    # Triton imports PyTorch if it can, which takes longer than all the rest of a check.
    sys.modules["torch"] = None  # type: ignore[assignment]
    compiler.skip_hashing_triton()
    compiler.use_private_cache()


def run_on(device: Device) -> None:
    Driver(device, DeviceTensors()).activate()
    triton.set_allocator(lambda size, alignment, stream: Tensor.empty(device, size, tl.uint8))


def load(path: str, name: str) -> types.ModuleType:
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = path
    code = compile(places.read_source(path), path, "exec", dont_inherit=True)
    exec(code, vars(module))  # noqa: S102
    return module


def _argument(device: Device, request: wire.Reader, host_memory: list[bytearray]) -> Any:
    slot, dtype, count = request.number("B"), _TYPES.get(request.text()), request.number()
    if slot == _HOST_MEMORY:
        host_memory.append(bytearray(request.data()))
        # Before Python 3.12, a memoryview cannot hold half-precision numbers.
        code: Any = CODES[dtype.name] if dtype else "B"
        return memoryview(host_memory[-1]).cast("H" if code == "e" and sys.version_info < (3, 12) else code)
    if slot == _FLOAT:
        return struct.unpack("=f4x", struct.pack("=Q", request.number()))[0]
    if slot == _DOUBLE or dtype is None:
        return request.number("d" if slot == _DOUBLE else "q")
    address = request.number()
    return Tensor(device, address, count, dtype) if address else None


def _bits_of(entry: str, result: Any, slot: int) -> bytes:
    if slot == _NONE:
        return bytes(8)
    if slot == _INTEGER and isinstance(result, numbers.Integral):
        return struct.pack("=Q", int(result) % 2**64)
    if slot != _INTEGER and isinstance(result, numbers.Real):
        return struct.pack("=f4x" if slot == _FLOAT else "=d", result)
    raise BadResult(entry, "int" if slot == _INTEGER else "float")


def call(device: Device, module: types.ModuleType, payload: bytes) -> bytes:
    """Returns what sessions::take_result reads."""
    request = wire.Reader(payload)
    entry, returns = request.text(), request.number("B")
    host_memory: list[bytearray] = []
    arguments = [_argument(device, request, host_memory) for _ in range(request.number("I"))]
    function = vars(module).get(entry)
    if not callable(function) or isinstance(function, triton.KernelInterface):
        raise NoEntry(entry)
    try:
        result = function(*arguments)
    except TypeError as error:
        if error.__traceback__ and not error.__traceback__.tb_next:
            raise BadParameters(entry, len(arguments)) from None
        raise
    return _bits_of(entry, result, returns) + b"".join(wire.text(bytes(memory)) for memory in host_memory)
