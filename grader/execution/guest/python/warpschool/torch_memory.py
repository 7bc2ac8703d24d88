"""Gives each storage of PyTorch's, which is on the CPU, a copy on the simulated device.

An allocation there has the storage's size, so views and aliases share it and it bounds them all.
What `torch.empty` made holds a pattern, and an element that still holds it is undefined.
"""
import contextlib
import ctypes
import weakref
from collections.abc import Iterator
from typing import Any

import torch

from . import link, places
from .device import Address, Allocation, Device
from .mistakes import WrongDevice

# A NaN in every floating-point type of two bytes or more. python_listener.cc has it too.
_PATTERN = b"\xfd\x7f"
# An integer type for the bits of each type that does not hold the pattern by chance.
_SAME_SIZE = {torch.float16: torch.int16, torch.bfloat16: torch.int16, torch.float32: torch.int32,
              torch.int32: torch.int32, torch.float64: torch.int64, torch.int64: torch.int64}


def _undefined_bytes(size: int) -> bytes:
    return (_PATTERN * (size // 2 + 1))[:size]


def make_undefined(tensor: Any) -> None:
    storage = tensor.untyped_storage()
    if storage.device.type == "cpu":
        ctypes.memmove(storage.data_ptr(), _undefined_bytes(storage.nbytes()), storage.nbytes())


def keep_name(tensor: Any, copy: Any) -> None:
    if tensor.layout == copy.layout == torch.strided:
        copy.untyped_storage().argument_name = getattr(tensor.untyped_storage(), "argument_name", "")


def warn_if_unwritten(tensor: Any) -> None:
    """For a tensor whose elements PyTorch is about to use, after a kernel has had it."""
    name = getattr(tensor.untyped_storage(), "argument_name", "") if tensor.layout == torch.strided else ""
    if not name or not (integer := _SAME_SIZE.get(tensor.dtype)):
        return
    pattern = int.from_bytes(_undefined_bytes(tensor.element_size()), "little")
    unwritten = tensor.detach().resolve_neg().view(integer) == pattern
    if count := int(unwritten.sum()):
        first = ", ".join(map(str, unwritten.nonzero()[0].tolist()))
        link.note("unwritten", name, count, first or 0, *link.numbers_of(places.stack()))


def side_of(tensor: Any) -> str | None:
    """Where the script believes it to be: "cuda" or "cpu". None for some that PyTorch made."""
    return getattr(tensor.untyped_storage(), "believed_side", None) if tensor.layout == torch.strided else None


def set_side(tensor: Any, side: str | None) -> None:
    if tensor.layout == torch.strided:
        tensor.untyped_storage().believed_side = side


class _Mirror(Allocation):
    def __init__(self, device: Device, storage: Any) -> None:
        super().__init__(device, storage.nbytes())
        self._storage = weakref.ref(storage)
        self._contents = b""  # As the device has them.
        self.dtype = torch.uint8

    def _host_address(self) -> int:
        storage = self._storage()
        return storage.data_ptr() if storage is not None and storage.nbytes() == self.size else 0

    def upload(self) -> None:
        if not (address := self._host_address()) or (data := ctypes.string_at(address, self.size)) == self._contents:
            return
        self._contents = data
        self.device.write(self.base, data)
        # A small integer holds the pattern by chance too often, so there it must be in all of them.
        if self.dtype.itemsize > (1 if self.dtype.is_floating_point else 2):
            link.note("undefined", self.base, self.dtype.itemsize)
        elif data == _undefined_bytes(self.size):
            link.note("undefined", self.base, 1)

    def download(self) -> None:
        if (address := self._host_address()) and (data := self.device.read(self.base, self.size)) != self._contents:
            self._contents = data
            ctypes.memmove(address, data, self.size)


class MirroredTensors:
    """The launcher's Memory for PyTorch's tensors."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._arguments: dict[_Mirror, int] = {}  # Of the next launch, with the least offset into each.
        self._exposed: weakref.WeakSet[_Mirror] = weakref.WeakSet()

    def _find(self, tensor: Any) -> tuple[_Mirror, int]:
        storage = tensor.untyped_storage()
        mirror = getattr(storage, "mirror", None)
        if mirror is None or mirror.size != storage.nbytes():
            mirror = storage.mirror = _Mirror(self._device, storage)
        mirror.dtype = tensor.dtype
        return mirror, tensor.storage_offset() * tensor.element_size()

    def expose(self, tensor: Any) -> Address:
        """For data_ptr(). Any later kernel may be handed the number, as in a table of pointers."""
        mirror, offset = self._find(tensor)
        if mirror not in self._exposed and (stack := places.stack()):
            mirror.name(f"tensor_of_line_{stack[0].line}", 0, tensor.dtype, tensor.element_size())
        self._exposed.add(mirror)
        return mirror.base + offset

    def address_of(self, name: str, tensor: Any) -> Address:
        while not isinstance(tensor, torch.Tensor):
            if not hasattr(tensor, "base"):  # What triton.reinterpret returns has one.
                return int(tensor.data_ptr())
            tensor = tensor.base
        if tensor.is_meta or (side_of(tensor) == "cpu" and tensor.numel()):
            raise WrongDevice(name, tensor.untyped_storage().device.type)
        mirror, offset = self._find(tensor)
        if offset < self._arguments.get(mirror, offset + 1):
            self._arguments[mirror] = offset
            tensor.untyped_storage().argument_name = name
            mirror.name(name, offset, tensor.dtype, tensor.element_size())
        return mirror.base + offset

    @contextlib.contextmanager
    def on_device(self) -> Iterator[None]:
        mirrors = list(dict.fromkeys([*self._arguments, *self._exposed]))
        self._arguments.clear()
        for mirror in mirrors:
            mirror.upload()
        yield
        self._device.call("wait")
        for mirror in mirrors:
            mirror.download()
