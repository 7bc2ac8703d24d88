"""A real GPU, through the driver API, in the context that the grader's GPU server has opened."""
import collections
import ctypes
from typing import Any

from .device import DEFAULT_SHARED_BYTES, MAX_DYNAMIC_SHARED, Address, Device, Loaded

_MOST_THREADS, _LOCAL_BYTES, _REGISTERS = 0, 3, 4  # A kernel's attributes.


class Card(Device):
    is_simulated = False
    names = {  # noqa: RUF012
        "allocate": "cuMemAlloc_v2",
        "attribute": "cuDeviceGetAttribute",
        "copy": "cuMemcpy",
        "copy later": "cuMemcpyAsync",
        "create event": "cuEventCreate",
        "elapsed": "cuEventElapsedTime",
        "fill": "cuMemsetD8Async",
        "function": "cuModuleGetFunction",
        "get attribute": "cuFuncGetAttribute",
        "launch": "cuLaunchKernelEx",
        "module": "cuModuleLoadData",
        "record": "cuEventRecord",
        "set attribute": "cuFuncSetAttribute",
        "tensor map": "cuTensorMapEncodeTiled",
        "wait": "cuCtxSynchronize",
        "wait for event": "cuEventSynchronize",
    }

    def __init__(self, library: str) -> None:
        super().__init__()
        self._library = ctypes.CDLL(library)
        self._unused: dict[int, list[Address]] = collections.defaultdict(list)

    def _call(self, function: str, *words: int) -> int:
        return int(getattr(self._library, function)(*map(ctypes.c_uint64, words)))

    def allocate(self, size: int) -> Address:
        """Memory is kept for reuse, as PyTorch keeps it, so that a timed call need not allocate."""
        while self.garbage:
            base, freed_size = self.garbage.pop()
            self._unused[freed_size].append(base)
        return self._unused[size].pop() if self._unused[size] else int(self.get(ctypes.c_uint64, "allocate", size))

    def copy(self, to: Address, source: Address, size: int, waits: bool) -> None:
        if size:
            self.call("copy" if waits else "copy later", to, source, size, 0)

    def load(self, kernel: Any) -> Loaded:
        image, name = ctypes.create_string_buffer(kernel.kernel), ctypes.create_string_buffer(kernel.name.encode())
        module = self.get(ctypes.c_uint64, "module", ctypes.addressof(image))
        function = self.get(ctypes.c_uint64, "function", module, ctypes.addressof(name))
        if kernel.metadata.shared > DEFAULT_SHARED_BYTES:
            self.call("set attribute", function, MAX_DYNAMIC_SHARED, kernel.metadata.shared)
        registers, local_bytes, most_threads = (
            self.get(ctypes.c_int, "get attribute", which, function) for which in (_REGISTERS, _LOCAL_BYTES, _MOST_THREADS)
        )
        return Loaded(function, registers, local_bytes // 4, most_threads)
