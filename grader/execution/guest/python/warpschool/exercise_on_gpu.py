"""Runs the grader's GPU server in this process, and calls the entries of Python files for it."""
import ctypes
import os
import types

from . import entries, mistakes
from .card import Card


class _Answer(ctypes.Structure):
    """guest::PythonAnswer."""

    _fields_ = (("failed", ctypes.c_int32), ("error", ctypes.c_int32), ("data", ctypes.c_char_p), ("size", ctypes.c_size_t))


_Runner = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_size_t, ctypes.POINTER(_Answer))


def main(arguments: list[str]) -> None:
    server_library, driver_library = arguments
    entries.prepare_triton()
    device = Card(driver_library)
    entries.run_on(device)
    modules: dict[bytes, types.ModuleType] = {}
    data = b""  # Kept until the next call, while the server reads it.

    def run(path: bytes, call: int, size: int, answer: "ctypes._Pointer[_Answer]") -> None:
        nonlocal data
        failed, code = False, 0
        try:
            if path not in modules:
                modules[path] = entries.load(os.fsdecode(path), f"kernel_{len(modules)}")
            data = entries.call(device, modules[path], ctypes.string_at(call, size)) if size else b""
        except BaseException as error:  # noqa: BLE001
            mistake = mistakes.explain(error)
            where = f", on line {mistake.stack[0].line}" if mistake.stack else ""
            failed, code = True, error.args[1] if isinstance(error, mistakes.DeviceError) else 0
            data = f"{type(error).__name__}{where}: {mistake.text.strip() or mistake.subject}".encode(errors="replace")
        answer[0] = _Answer(failed, code, data, len(data))

    ctypes.CDLL(server_library).warpschool_serve_gpu(os.fsencode(driver_library), _Runner(run))
