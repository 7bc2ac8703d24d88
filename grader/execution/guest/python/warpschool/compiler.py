"""Adjustments to how Triton's compiler is run. None changes the code that it makes."""
import contextlib
import functools
import io
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from typing import Any

import triton
from triton._C import libtriton
from triton.backends.nvidia import compiler as nvidia
from triton.runtime import cache

from .mistakes import PassFailed

_STDERR = 2


def skip_hashing_triton() -> None:
    """For its cache key, Triton reads all of its own compiler: most of a first compile's time."""
    status = os.stat(libtriton.__file__)
    cache.triton_key = lambda: f"{triton.__version__}-{status.st_size}-{status.st_mtime_ns}"


class _PrivateCache(cache.FileCacheManager):
    """Triton's own moves files between folders, which older kernels deny in the sandbox."""

    def put(self, data: object, filename: str, binary: bool = True) -> str:
        path = str(self._make_path(filename))
        with open(path, "wb") as file:
            file.write(data if isinstance(data, bytes) else str(data).encode())
        return path


def use_private_cache() -> None:
    triton.knobs.cache.manager_class = _PrivateCache


def stop_at_ptx() -> None:
    """The simulator needs no machine code, and an exercise may start no ptxas."""
    ptxas = triton.knobs.NvidiaTool(os.environ["TRITON_PTXAS_PATH"], os.environ["WARPSCHOOL_PTXAS_VERSION"])
    nvidia.get_ptxas = lambda *_: ptxas
    nvidia.get_ptxas_version = lambda *_: ptxas.version
    nvidia.CUDABackend.make_cubin = lambda *_: b""


def record_registers() -> None:
    """Keeps what ptxas says in a kernel's metadata. On a GPU, Triton asks the CUDA driver."""
    make_cubin = nvidia.CUDABackend.make_cubin

    def make_and_record(backend: Any, ptx: str, metadata: dict[str, Any], *rest: Any) -> Any:
        with triton.knobs.nvidia.scope(), contextlib.redirect_stdout(io.StringIO()) as log:
            triton.knobs.nvidia.dump_ptxas_log = True
            cubin = make_cubin(backend, ptx, metadata, *rest)
        metadata["registers"] = max(map(int, re.findall(r"(\d+) registers", log.getvalue())), default=0)
        metadata["spilled_words"] = max(map(int, re.findall(r"(\d+) bytes stack frame", log.getvalue())), default=0) // 4
        return cubin

    nvidia.CUDABackend.make_cubin = make_and_record


@contextlib.contextmanager
def _reading_diagnostics() -> Iterator[None]:
    """A pass that fails prints its cause among pages of IR, and raises an exception with none."""
    stderr = os.dup(_STDERR)
    with tempfile.TemporaryFile() as log:
        os.dup2(log.fileno(), _STDERR)
        try:
            yield
        except RuntimeError:
            log.seek(0)
            if error := re.search(r"^(.+):(\d+):\d+: error: (.*)", log.read().decode(errors="replace"), re.MULTILINE):
                log.truncate(0)
                raise PassFailed(*error.groups()) from None
            raise
        finally:
            os.dup2(stderr, _STDERR)
            os.close(stderr)
            log.seek(0)
            sys.stderr.write(log.read().decode(errors="replace"))


def surround_compiles(context: Callable[[], contextlib.AbstractContextManager[None]]) -> None:
    compile_kernel = triton.compiler.compile

    @functools.wraps(compile_kernel)
    def surrounded(*arguments: Any, **options: Any) -> Any:
        with context(), _reading_diagnostics():
            return compile_kernel(*arguments, **options)

    triton.compile = triton.compiler.compile = surrounded


def files_of(kernel: Any) -> list[str]:
    function = getattr(kernel.src, "fn", None)
    return [function.fn.__code__.co_filename] if function else []


def settings_of(kernel: Any) -> str:
    """As in "BLOCK=256, num_warps=4"."""
    settings = []
    for path, value in getattr(kernel.src, "constants", {}).items():
        parameter = kernel.src.fn.params[path[0]]
        if parameter.is_constexpr:
            settings.append(f"{parameter.name}={getattr(value, '__name__', value)}")
    return ", ".join([*settings, f"num_warps={kernel.metadata.num_warps}"])
