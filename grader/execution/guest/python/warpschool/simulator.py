"""The simulated GPU, and how Triton is made to run on it."""
import ctypes
import functools
import math
import re
from collections.abc import Callable, Sequence
from typing import Any

import triton

from . import clock, compiler, link, mistakes, places
from .device import DEFAULT_SHARED_BYTES, MAX_DYNAMIC_SHARED, Address, Device, Loaded

_STAGES = ("ttir", "ttgir", "llir")
_ANY_DIRECTION = 4
_MOST_THREADS = 1024


class Simulator(Device):
    is_simulated = True
    names = {  # noqa: RUF012
        "allocate": "cudaMalloc",
        "attribute": "cudaDeviceGetAttribute",
        "copy": "cudaMemcpy",
        "copy later": "cudaMemcpyAsync",
        "create event": "cudaEventCreateWithFlags",
        "elapsed": "cudaEventElapsedTime",
        "fill": "cudaMemsetAsync",
        "free": "cudaFreeAsync",
        "launch": "cudaLaunchKernelExC",
        "record": "cudaEventRecord",
        "set attribute": "cudaFuncSetAttribute",
        "tensor map": "cuTensorMapEncodeTiled",
        "wait": "cudaDeviceSynchronize",
        "wait for event": "cudaEventSynchronize",
    }

    def __init__(self, tells_ir: bool = False) -> None:
        super().__init__()
        self._tells_ir = tells_ir
        self._kernels = 0

    def _call(self, function: str, *words: int) -> int:
        with clock.simulating():
            return link.call(function, *words)

    def allocate(self, size: int) -> Address:
        while self.garbage:
            self.call("free", self.garbage.pop()[0], 0)
        return int(self.get(ctypes.c_uint64, "allocate", size))

    def name(self, base: Address, name: str, dtype: str, element_size: int) -> None:
        link.note("name", base, name, dtype, element_size)

    def copy(self, to: Address, source: Address, size: int, waits: bool) -> None:
        self.call("copy" if waits else "copy later", to, source, size, _ANY_DIRECTION, 0)

    def load(self, kernel: Any) -> Loaded:
        self._kernels += 1
        metadata, ptx = kernel.metadata, kernel.asm["ptx"]
        paths = {*re.findall(r'^\s*\.file\s+\d+\s+"(.*)"', ptx, re.MULTILINE), *compiler.files_of(kernel)}
        files = [text for path in paths if not places.is_tritons(path) for text in (path, places.shown(path))]
        link.note("kernel", self._kernels, kernel.name, compiler.settings_of(kernel), metadata.num_warps, metadata.num_stages,
                  metadata.shared, *(kernel.asm.get(stage, "") if self._tells_ir else "" for stage in _STAGES), ptx,
                  int("ttir" not in kernel.asm), *files)
        if metadata.shared > DEFAULT_SHARED_BYTES:
            self.call("set attribute", self._kernels, MAX_DYNAMIC_SHARED, metadata.shared)
        return Loaded(self._kernels, getattr(metadata, "registers", 0), getattr(metadata, "spilled_words", 0), _MOST_THREADS)


def report(error: BaseException) -> None:
    mistake = mistakes.explain(error)
    link.note("mistake", mistake.kind, mistake.subject, mistake.text, mistake.column, *link.numbers_of(mistake.stack))


class Untimed(float):
    """A time that nobody measured. It is NaN, but sorts as 1, so that autotuning can choose."""

    def __new__(cls) -> "Untimed":  # noqa: PYI034
        link.note("untimed")
        return super().__new__(cls, math.nan)

    def __lt__(self, other: float) -> bool:
        return other > 1.0 if not isinstance(other, Untimed) else False

    def __gt__(self, other: float) -> bool:
        return other < 1.0 if not isinstance(other, Untimed) else False

    def __le__(self, other: float) -> bool:
        return not self > other

    def __ge__(self, other: float) -> bool:
        return not self < other


def run_once(fn: Callable[[], object], warmup: int = 0, rep: int = 0, grad_to_none: Sequence[Any] | None = None,
             quantiles: Sequence[float] | None = None, return_mode: str = "mean") -> Any:
    """Stands in for do_bench."""
    for tensor in grad_to_none or ():
        tensor.grad = None
    fn()
    if quantiles is not None and len(quantiles) != 1:
        return [Untimed() for _ in quantiles]
    return [Untimed()] if quantiles is None and return_mode == "all" else Untimed()


def _run_first_size(mark: Any, *_: object, **options: object) -> None:
    """Stands in for perf_report's sweep, whose sizes are made for a GPU."""
    for option in ("show_plots", "print_data", "save_path", "return_df", "diff_col", "save_precision"):
        options.pop(option, None)
    link.note("sweep")
    for benchmark in mark.benchmarks if isinstance(mark.benchmarks, (list, tuple)) else [mark.benchmarks]:
        for first in list(benchmark.x_vals)[:1]:
            values = first if isinstance(first, (list, tuple)) else [first] * len(benchmark.x_names)
            for line in benchmark.line_vals:
                mark.fn(**dict(zip(benchmark.x_names, values)), **{benchmark.line_arg: line}, **benchmark.args, **options)


def _name_trials() -> None:
    bench = triton.runtime.Autotuner._bench

    @functools.wraps(bench)
    def named_bench(*arguments: Any, config: Any, **options: Any) -> Any:
        link.note("trial", ", ".join(f"{name}={value}" for name, value in config.all_kwargs().items() if name != "num_ctas" or value != 1))
        times = bench(*arguments, config=config, **options)
        link.note("trial", "")
        return times

    triton.runtime.Autotuner._bench = named_bench


def adapt_triton() -> None:
    compiler.surround_compiles(clock.compiling)
    triton.testing.do_bench = run_once
    triton.testing.do_bench_cudagraph = lambda fn, *arguments, **options: run_once(fn, 0, *arguments, **options)
    triton.testing.Mark.run = _run_first_size
    # Results kept on disk would leave the other configurations unchecked.
    triton.runtime.Autotuner.check_disk_cache = lambda _, key, configs, bench_fn: bench_fn()
    _name_trials()
