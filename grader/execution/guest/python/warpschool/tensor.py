"""The arrays of an exercise: the part of torch.Tensor that launching kernels needs."""
import contextlib
import math
import operator
import struct
from collections.abc import Sequence
from typing import Any, NoReturn

import triton.language as tl

from .device import Address, Allocation, Device
from .mistakes import HostArithmetic, WrongDevice

# For the struct module.
CODES = {"fp16": "e", "fp32": "f", "fp64": "d", "int8": "b", "int16": "h", "int32": "i", "int64": "q",
         "uint8": "B", "uint16": "H", "uint32": "I", "uint64": "Q", "int1": "?"}


def _count_of(size: int | Sequence[int]) -> int:
    count = math.prod(map(operator.index, size)) if isinstance(size, Sequence) else operator.index(size)
    if count < 0:
        raise ValueError(f"a tensor cannot have {count} elements")
    return count


def _size_of(dtype: Any) -> int:
    if not isinstance(dtype, tl.dtype):
        raise TypeError(f"dtype must be one of Triton's, such as tl.float32, and not {dtype!r}")
    return max(int(dtype.primitive_bitwidth) // 8, 1)


class Tensor:
    """Elements that lie one after another in the GPU's memory."""

    device = "cuda:0"
    is_cuda = True
    ndim = 1

    def __init__(self, gpu: Device, address: Address, count: int, dtype: Any, owner: Allocation | None = None) -> None:
        self._gpu = gpu
        self._address = address
        self._count = count
        self._owner = owner
        self.dtype = dtype
        self.shape = (count,)

    @staticmethod
    def empty(gpu: Device, count: int, dtype: Any) -> "Tensor":
        owner = Allocation(gpu, count * _size_of(dtype))
        return Tensor(gpu, owner.base, count, dtype, owner)

    def data_ptr(self) -> Address:
        return self._address

    def numel(self) -> int:
        return self._count

    def __len__(self) -> int:
        return self._count

    def element_size(self) -> int:
        return _size_of(self.dtype)

    def dim(self) -> int:
        return 1

    def size(self, dim: int | None = None) -> Any:
        return self.shape if dim is None else self.shape[dim]

    def stride(self, dim: int | None = None) -> Any:
        return (1,) if dim is None else (1,)[dim]

    def is_contiguous(self) -> bool:
        return True

    def contiguous(self) -> "Tensor":
        return self

    def new_empty(self, size: int | Sequence[int], dtype: Any = None) -> "Tensor":
        return Tensor.empty(self._gpu, _count_of(size), self.dtype if dtype is None else dtype)

    def new_zeros(self, size: int | Sequence[int], dtype: Any = None) -> "Tensor":
        return self.new_empty(size, dtype).zero_()

    def new_full(self, size: int | Sequence[int], value: float, dtype: Any = None) -> "Tensor":
        return self.new_empty(size, dtype).fill_(value)

    def clone(self) -> "Tensor":
        return self.new_empty(self._count).copy_(self)

    def zero_(self) -> "Tensor":
        if self._count:
            self._gpu.call("fill", self._address, 0, self._count * self.element_size(), 0)
        return self

    def fill_(self, value: float) -> "Tensor":
        element = struct.pack("=" + CODES[self.dtype.name], value)
        if not any(element):
            return self.zero_()
        self._gpu.write(self._address, element * self._count)
        return self

    def copy_(self, source: "Tensor | Sequence[float]") -> "Tensor":
        if len(source) != self._count:
            raise ValueError(f"cannot copy a tensor of size {len(source)} into one of size {self._count}")
        if not isinstance(source, Tensor):
            self._gpu.write(self._address, struct.pack(f"={self._count}{CODES[self.dtype.name]}", *source))
        elif source.dtype != self.dtype:
            raise TypeError(f"cannot copy {source.dtype} into {self.dtype}: a kernel can convert it")
        else:
            self._gpu.copy(self._address, source._address, self._count * self.element_size(), waits=False)
        return self

    def tolist(self) -> list[Any]:
        data = self._gpu.read(self._address, self._count * self.element_size())
        return list(struct.unpack(f"={self._count}{CODES[self.dtype.name]}", data))

    def item(self) -> Any:
        if self._count != 1:
            raise ValueError(f"item() needs a tensor of one element, and this has {self._count}")
        return self.tolist()[0]

    def __float__(self) -> float:
        return float(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __bool__(self) -> bool:
        return bool(self.item())

    def __getitem__(self, index: int | slice) -> "Tensor":
        if isinstance(index, slice):
            part = range(self._count)[index]
        elif -self._count <= operator.index(index) < self._count:
            part = range(index % self._count, index % self._count + 1)
        else:
            raise IndexError(f"index {index} is outside a tensor of {self._count} elements")
        if part.step != 1:
            raise ValueError("a slice of this tensor cannot have a step: give the kernel a stride")
        return Tensor(self._gpu, self._address + part.start * self.element_size(), len(part), self.dtype, self._owner)

    def __setitem__(self, index: int | slice, value: "Tensor | Sequence[float] | float") -> None:
        if isinstance(value, (Tensor, Sequence)):
            self[index].copy_(value)
        else:
            self[index].fill_(value)

    def _refuse(self, *_: object) -> NoReturn:
        raise HostArithmetic

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _refuse
    __matmul__ = __pow__ = __neg__ = __abs__ = sum = max = min = mean = exp = _refuse

    def __repr__(self) -> str:
        return f"tensor({self._count} x {self.dtype}, device='cuda:0')"


class DeviceTensors:
    """The launcher's Memory for these tensors, which are on the device all the time."""

    def address_of(self, name: str, tensor: Any) -> Address:
        if not isinstance(tensor, Tensor):
            raise WrongDevice(name, "cpu")
        if tensor._owner:
            tensor._owner.name(name, tensor._address - tensor._owner.base, tensor.dtype, tensor.element_size())
        return tensor._address

    def on_device(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()
