"""What the Triton driver needs of a GPU. The simulator and a real one each provide it."""
import abc
import ctypes
import enum
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

from .mistakes import DeviceError

Address = int
DEFAULT_SHARED_BYTES = 48 << 10
MAX_DYNAMIC_SHARED = 8  # Of a kernel's attributes.


class Attribute(enum.IntEnum):
    WARP_SIZE = 10
    REGISTERS = 12
    CLOCK_KHZ = 13
    MULTIPROCESSORS = 16
    MEMORY_CLOCK_KHZ = 36
    MEMORY_BUS_BITS = 37
    L2_BYTES = 38
    RESIDENT_THREADS = 39
    MAJOR = 75
    MINOR = 76
    SHARED_PER_MULTIPROCESSOR = 81
    MOST_SHARED_PER_BLOCK = 97


class Loaded(NamedTuple):
    function: int
    registers: int
    spilled_words: int
    most_threads: int


class Shape(NamedTuple):
    grid: tuple[int, int, int]
    threads: int
    shared_bytes: int
    cluster: int
    cooperative: bool


def _pinned(data: bytes) -> "ctypes.Array[ctypes.c_char]":
    return ctypes.create_string_buffer(data, max(len(data), 8))


class Device(abc.ABC):
    """Work goes into the default stream. The two APIs of CUDA differ mostly in their names."""

    names: dict[str, str]
    is_simulated: bool

    def __init__(self) -> None:
        # The garbage collector runs at any moment, also in the middle of a call.
        self.garbage: list[tuple[Address, int]] = []
        self._attributes: dict[Attribute, int] = {}

    @abc.abstractmethod
    def _call(self, function: str, *words: int) -> int: ...

    @abc.abstractmethod
    def allocate(self, size: int) -> Address: ...

    @abc.abstractmethod
    def load(self, kernel: Any) -> Loaded:
        """Takes a CompiledKernel of Triton's."""

    @abc.abstractmethod
    def copy(self, to: Address, source: Address, size: int, waits: bool) -> None: ...

    def name(self, base: Address, name: str, dtype: str, element_size: int) -> None:
        """Tells findings what to call an allocation."""

    def call(self, what: str, *words: int) -> None:
        if code := self._call(self.names[what], *words):
            raise DeviceError(self.names[what], code)

    def get(self, kind: Any, what: str, *words: int) -> Any:
        """For a function whose first argument is where its result goes."""
        result = kind()
        self.call(what, ctypes.addressof(result), *words)
        return result.value

    def attribute(self, which: Attribute) -> int:
        if which not in self._attributes:
            self._attributes[which] = self.get(ctypes.c_int, "attribute", which, 0)
        return self._attributes[which]

    def read(self, address: Address, size: int) -> bytes:
        buffer = ctypes.create_string_buffer(size)
        self.copy(ctypes.addressof(buffer), address, size, waits=True)
        return buffer.raw

    def write(self, address: Address, data: bytes) -> None:
        buffer = _pinned(data)
        self.copy(address, ctypes.addressof(buffer), len(data), waits=True)

    def launch(self, function: int, shape: Shape, arguments: Sequence[bytes]) -> None:
        settings = [(2, 1, 0, 0)] * shape.cooperative + [(4, shape.cluster, 1, 1)] * (shape.cluster > 1)
        attributes = _pinned(b"".join(struct.pack("=i4x3I52x", *setting) for setting in settings))
        configuration = _pinned(
            struct.pack("=6I3QI4x", *shape.grid, shape.threads, 1, 1, shape.shared_bytes, 0, ctypes.addressof(attributes), len(settings))
        )
        values = [_pinned(argument) for argument in arguments]
        pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        self.call("launch", ctypes.addressof(configuration), function, ctypes.addressof(pointers), 0)

    def tensor_map(self, kind: int, address: Address, sizes: Sequence[int], strides: Sequence[int],
                   box: Sequence[int], swizzle: int, fills_nan: bool) -> bytes:
        """The fastest dimension comes first, and strides count bytes."""
        rank, map_bytes, l2_promotion = len(sizes), 128, 2
        room = ctypes.create_string_buffer(2 * map_bytes)
        aligned = -(-ctypes.addressof(room) // map_bytes) * map_bytes
        arrays: list[ctypes.Array] = [
            (ctypes.c_uint64 * rank)(*sizes), (ctypes.c_uint64 * rank)(*strides),
            (ctypes.c_uint32 * rank)(*box), (ctypes.c_uint32 * rank)(*[1] * rank),
        ]
        self.call("tensor map", aligned, kind, rank, address, *map(ctypes.addressof, arrays), 0, swizzle, l2_promotion, fills_nan)
        return ctypes.string_at(aligned, map_bytes)


class Allocation:
    """Device memory that lasts as long as this object."""

    def __init__(self, device: Device, size: int) -> None:
        self.device = device
        self.size = size
        self.base = 0
        self._name = ""
        if size:
            self.base = device.allocate(size)

    def name(self, name: str, offset: int, dtype: object, element_size: int) -> None:
        """After a kernel's argument that points `offset` bytes into it."""
        name = f"{name}.storage" if offset else name
        if self.base and name != self._name:
            self.device.name(self.base, name, str(dtype).removeprefix("torch."), element_size)
            self._name = name

    def __del__(self) -> None:
        if self.base:
            self.device.garbage.append((self.base, self.size))
