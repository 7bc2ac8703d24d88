"""Makes device="cuda" work on the CPU: a tensor stays there, and remembers where it was sent.

The script is told that it has CUDA tensors. PyTorch's and Triton's own code is told the truth.
"""
import functools
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils import _device

from .torch_memory import (
    MirroredTensors,
    keep_name,
    make_undefined,
    set_side,
    side_of,
    warn_if_unwritten,
)

_EMPTY = {"empty", "empty_like", "empty_strided", "empty_permuted", "new_empty", "new_empty_strided"}
# How scripts look at a result. A view or a copy may rightly take in elements that are not used.
_USES_ALL = {"allclose", "isclose", "equal", "eq", "__eq__", "sub", "__sub__", "sum", "mean", "max", "min", "item", "__repr__"}
_ON_CUDA = {"device": torch.device("cuda", 0), "is_cuda": True, "is_cpu": False, "get_device": 0}
_LIBRARIES = {"torch", "triton", "warpschool", ""}


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


def _tensors_in(values: Any) -> Iterator[Any]:
    if isinstance(values, torch.Tensor):
        yield values
    elif isinstance(values, (list, tuple)):
        for value in values:
            yield from _tensors_in(value)


def _side_named(device: Any) -> str | None:
    if isinstance(device, torch.Tensor):
        return side_of(device) or "cpu"
    is_device = isinstance(device, (int, str, torch.device)) and not isinstance(device, bool)
    return ("cuda" if isinstance(device, int) else torch.device(device).type) if is_device else None


def _storages_of(tensors: list[Any]) -> list[Any]:
    return [tensor.untyped_storage() for tensor in tensors if tensor.layout == torch.strided]


def _move(tensor: Any, side: str | None, *arguments: Any, **options: Any) -> Any:
    moved = tensor.to(*arguments, **options)
    if moved is tensor and (side_of(tensor) or "cpu") != (side or "pinned"):
        moved = tensor.clone()
    if moved is not tensor:
        set_side(moved, side)
        keep_name(tensor, moved)
    return moved


class _Mode(TorchFunctionMode):
    def __init__(self, memory: MirroredTensors) -> None:
        super().__init__()
        self._memory = memory

    def __torch_function__(self, function: Any, types: object, arguments: tuple[Any, ...] = (), options: dict[str, Any] | None = None) -> Any:
        options = dict(options or {})
        name = getattr(function, "__name__", "")
        name = getattr(function.__self__, "__name__", "") if name == "__get__" else name
        caller = sys._getframe(1)
        while caller.f_back and caller.f_globals.get("__name__") in ("torch.overrides", "torch._tensor", "torch.utils._device"):
            caller = caller.f_back
        by_script = package_of(caller) not in _LIBRARIES
        this = arguments[0] if arguments and isinstance(arguments[0], torch.Tensor) else None
        if function is torch.device or name in ("_parse_to", "__set__", "untyped_storage"):
            return function(*arguments, **options)
        if by_script and this is not None and side_of(this) == "cuda":
            if name in _ON_CUDA:
                return _ON_CUDA[name]
            if name == "data_ptr":
                return self._memory.expose(this)
            if name in ("numpy", "__array__") and not options.get("force"):
                raise TypeError("can't convert cuda:0 device type tensor to numpy. Use Tensor.cpu() to copy the tensor to host memory first.")
        if this is not None and name in ("cuda", "cpu", "pin_memory"):
            return _move(this, None if name == "pin_memory" else name, memory_format=options.get("memory_format", torch.preserve_format))
        if this is not None and name in ("to", "type_as"):
            side = _side_named(options.get("device", arguments[1] if len(arguments) > 1 else None))
            if side == "cuda" or (side == "cpu" and (by_script or caller.f_globals["__name__"] == "torch.nn.modules.module")):
                if "device" in options:
                    return _move(this, side, *arguments[1:], **{**options, "device": "cpu"})
                return _move(this, side, arguments[1] if isinstance(arguments[1], torch.Tensor) else "cpu", *arguments[2:], **options)
        return self._compute(function, name, arguments, options, by_script)

    def _compute(self, function: Any, name: str, arguments: tuple[Any, ...], options: dict[str, Any], by_script: bool) -> Any:
        inputs = list(_tensors_in([arguments, list(options.values())]))
        for tensor in _tensors_in(arguments) if name in _USES_ALL else ():
            warn_if_unwritten(tensor)
        asked = options.get("device")
        if asked is None and function in _device._device_constructors():
            asked = _device.CURRENT_DEVICE  # From torch.set_default_device.
        side = _side_named(asked)
        if side == "cuda":
            options["device"] = "cpu"
        elif side is None or not by_script:
            sides = {side_of(tensor) for tensor in inputs}
            side = "cuda" if "cuda" in sides else "cpu" if by_script and None not in sides else None
        if options.pop("pin_memory", False):
            side = None  # A kernel can use pinned memory.
        result = function(*arguments, **options)
        if asked is not None and any(result is tensor for tensor in inputs[:1]) and name in ("as_tensor", "asarray"):
            return _move(result, side)
        given = _storages_of(inputs)
        for tensor in _tensors_in(result):
            is_new = not any(storage is old for storage in _storages_of([tensor]) for old in given)
            if is_new and side_of(tensor) is None:
                set_side(tensor, side)
            if is_new and name in _EMPTY and tensor.layout == torch.strided:
                make_undefined(tensor)
        return result


def pretend(memory: MirroredTensors) -> None:
    _Mode(memory).__enter__()

    def with_mode(function: Callable[..., Any], on_cuda: bool) -> Callable[..., Any]:
        """PyTorch calls the script back from inside calls, where the mode is off."""

        @functools.wraps(function)
        def called_back(*arguments: Any, **options: Any) -> Any:
            for tensor in _tensors_in(arguments) if on_cuda else ():
                set_side(tensor, side_of(tensor) or "cuda")
            with _Mode(memory):
                return function(*arguments, **options)

        return called_back

    backward = torch.autograd.function.BackwardCFunction
    backward.apply = with_mode(backward.apply, on_cuda=True)

    operator = torch.library.CustomOpDef
    register = operator.register_kernel

    def register_for_cpu(definition: Any, device_types: object, function: Any = None) -> Any:
        if function is None:
            return functools.partial(register_for_cpu, definition, device_types)
        if device_types is not None and "cuda" not in device_types:  # type: ignore[operator]
            return function
        register(definition, None, with_mode(function, on_cuda=False))
        return function

    operator.register_kernel = register_for_cpu

    from_numpy = torch.from_numpy

    def from_numpy_on_cpu(array: object) -> Any:
        tensor = from_numpy(array)
        set_side(tensor, "cpu")
        return tensor

    torch.from_numpy = from_numpy_on_cpu
