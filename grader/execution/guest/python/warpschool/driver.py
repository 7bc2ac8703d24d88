"""A Triton driver for a Device. Specialising, compiling and autotuning stay Triton's own code."""
import ctypes
import functools
import sys
import types
from typing import Any

import triton
from triton.backends.compiler import GPUTarget
from triton.backends.driver import DriverBase

from .device import Attribute, Device
from .launcher import Launcher, Memory
from .tensor import Tensor

_DISABLE_TIMING = 2


class Event:
    def __init__(self, device: Device, enable_timing: bool = False) -> None:
        self._device = device
        self._handle = device.get(ctypes.c_uint64, "create event", 0 if enable_timing else _DISABLE_TIMING)

    def record(self, stream: object = None) -> None:
        self._device.call("record", self._handle, 0)

    def synchronize(self) -> None:
        self._device.call("wait for event", self._handle)

    def elapsed_time(self, end: "Event") -> float:
        return float(self._device.get(ctypes.c_float, "elapsed", self._handle, end._handle))


class Interface:
    """The part of torch.cuda that timing needs."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self.Event = functools.partial(Event, device)

    def synchronize(self, device: object = None) -> None:
        self._device.call("wait")

    def current_device(self) -> int:
        return 0

    def get_device_properties(self, device: object = None) -> types.SimpleNamespace:
        attribute = self._device.attribute
        return types.SimpleNamespace(
            major=attribute(Attribute.MAJOR),
            minor=attribute(Attribute.MINOR),
            multi_processor_count=attribute(Attribute.MULTIPROCESSORS),
            L2_cache_size=attribute(Attribute.L2_BYTES),
            warp_size=attribute(Attribute.WARP_SIZE),
            max_threads_per_multi_processor=attribute(Attribute.RESIDENT_THREADS),
            regs_per_multiprocessor=attribute(Attribute.REGISTERS),
            shared_memory_per_multiprocessor=attribute(Attribute.SHARED_PER_MULTIPROCESSOR),
            shared_memory_per_block_optin=attribute(Attribute.MOST_SHARED_PER_BLOCK),
        )


class Driver(DriverBase):
    def __init__(self, device: Device, memory: Memory) -> None:
        self._device = device
        self._loading: Any = None
        self.interface: Any = Interface(device)
        self.launcher_cls = functools.partial(Launcher, device, memory)
        self.utils = self

    def activate(self) -> None:
        # load_binary is given the machine code alone, and the simulator needs the PTX.
        load = triton.compiler.CompiledKernel._init_handles

        def load_and_tell(kernel: Any) -> None:
            self._loading = kernel
            load(kernel)

        triton.compiler.CompiledKernel._init_handles = load_and_tell
        triton.runtime.driver.set_active(self)
        triton.runtime.driver._default = self

    @classmethod
    def is_active(cls) -> bool:
        return True

    def map_python_to_cpp_type(self, kind: str) -> str:
        return str(triton.backends.nvidia.driver.ty_to_cpp(kind))

    def get_current_device(self) -> int:
        return 0

    def set_current_device(self, device: object) -> None:
        pass

    def get_current_stream(self, device: object = None) -> int:
        return 0

    def get_device_capability(self, device: object = None) -> tuple[int, int]:
        return self._device.attribute(Attribute.MAJOR), self._device.attribute(Attribute.MINOR)

    def get_current_target(self) -> Any:
        major, minor = self.get_device_capability()
        return GPUTarget("cuda", 10 * major + minor, 32)

    def get_active_torch_device(self) -> Any:
        torch = sys.modules.get("torch")
        return torch.device("cuda", 0) if torch else Tensor.device

    def get_device_interface(self) -> Any:
        return self.interface

    def get_benchmarker(self) -> Any:
        return triton.testing.do_bench

    def get_empty_cache_for_benchmark(self) -> Tensor:
        return Tensor.empty(self._device, 2 * self._device.attribute(Attribute.L2_BYTES), triton.language.uint8)

    def clear_cache(self, cache: Tensor) -> None:
        cache.zero_()

    def get_device_properties(self, device: object) -> dict[str, int]:
        return {
            name: self._device.attribute(which)
            for name, which in (
                ("max_shared_mem", Attribute.MOST_SHARED_PER_BLOCK),
                ("max_num_regs", Attribute.REGISTERS),
                ("multiprocessor_count", Attribute.MULTIPROCESSORS),
                ("warpSize", Attribute.WARP_SIZE),
                ("sm_clock_rate", Attribute.CLOCK_KHZ),
                ("mem_clock_rate", Attribute.MEMORY_CLOCK_KHZ),
                ("mem_bus_width", Attribute.MEMORY_BUS_BITS),
            )
        }

    def set_printf_fifo_size(self, size: int) -> None:
        pass

    def load_binary(self, *_: object) -> tuple[int, ...]:
        loaded = self._device.load(self._loading)
        return (loaded.function, *loaded)
