"""Answers for torch.cuda. Every call has done its work when it returns, so streams order nothing."""
import contextlib
import sys
import types
from typing import Any

import torch

from .driver import Driver
from .simulator import Untimed
from .torch_devices import package_of

_NAME = "warpschool simulator"
_MEMORY_BYTES = 2 << 30


def _nothing(*_: object, **__: object) -> None:
    pass


class Event:
    __init__ = record = wait = synchronize = _nothing

    def query(self) -> bool:
        return True

    def elapsed_time(self, end: "Event") -> float:
        return Untimed()


class Stream(contextlib.nullcontext[None]):
    cuda_stream = 0
    synchronize = wait_stream = wait_event = _nothing

    def __init__(self, *_: object, **__: object) -> None:
        super().__init__()

    def query(self) -> bool:
        return True

    def record_event(self, event: Event | None = None) -> Event:
        return event or Event()


class _GeneratorType(type(torch.Generator)):  # type: ignore[misc]
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, torch._C.Generator)


class Generator(torch.Generator, metaclass=_GeneratorType):
    def __new__(cls, device: object = "cpu") -> Any:
        return torch._C.Generator("cpu")


def _autocast_on_cpu() -> None:
    start = torch.autocast.__init__

    def start_on_cpu(autocast: Any, device_type: str, dtype: Any = None, *rest: Any, **options: Any) -> None:
        if device_type == "cuda":
            device_type, dtype = "cpu", dtype or torch.float16
        start(autocast, device_type, dtype, *rest, **options)

    torch.autocast.__init__ = start_on_cpu


def pretend(driver: Driver) -> Any:
    """Returns torch.cuda."""
    interface = driver.interface

    def properties(device: object = None) -> Any:
        found = interface.get_device_properties()
        found.name, found.total_memory = _NAME, _MEMORY_BYTES
        return found

    answers = dict(
        dict.fromkeys(("init", "set_device", "set_stream", "synchronize", "empty_cache", "reset_peak_memory_stats"), _nothing),
        **dict.fromkeys(("Stream", "stream", "current_stream", "default_stream", "device", "device_of"), Stream),
        **dict.fromkeys(("manual_seed", "manual_seed_all"), torch.default_generator.manual_seed),
        Event=Event,
        is_available=lambda: True,
        device_count=lambda: 1,
        current_device=driver.get_current_device,
        get_device_capability=driver.get_device_capability,
        get_device_name=lambda device=None: _NAME,
        get_device_properties=properties,
        is_bf16_supported=lambda including_emulation=True: True,
        is_current_stream_capturing=lambda: False,
        nvtx=types.SimpleNamespace(range_push=_nothing, range_pop=_nothing, mark=_nothing, range=Stream),
    )

    class Cuda(types.ModuleType):
        """PyTorch's own code goes on seeing a machine with no GPU."""

        def __getattribute__(self, name: str) -> Any:
            if name in answers and package_of(sys._getframe(1)) != "torch":
                return answers[name]
            return super().__getattribute__(name)

    torch.cuda.__class__ = Cuda
    torch.Generator = Generator
    _autocast_on_cpu()
    return torch.cuda
