"""Finds what an exception was about, and where in the user's files. The grader has the words."""
import ast
import gc
import re
import traceback
from collections.abc import Iterator
from typing import NamedTuple

import triton
from triton.compiler.errors import CompilationError
from triton.runtime.errors import OutOfResources
from triton.runtime.jit import JITFunction, get_jit_fn_file_line

from . import places
from .places import Place

# How PyTorch says that something needs its CUDA half.
_NEEDS_CUDA = re.compile("not compiled with CUDA|No CUDA GPUs|no NVIDIA driver|from the 'CUDA' backend|dummy base class|ATen_cuda")


class Mistake(NamedTuple):
    kind: str
    subject: str
    text: str
    column: int  # From 1; 0 if there is none.
    stack: list[Place]


class Known(Exception):
    """Its arguments are a Mistake's subject and text."""

    kind: str


class DeviceError(Known, RuntimeError):
    kind = "device"


class WrongDevice(Known, ValueError):
    kind = "wrong device"


class BadGrid(Known, TypeError):
    kind = "grid"


class NoEntry(Known):
    kind = "no entry"


class BadParameters(Known):
    kind = "parameters"


class BadResult(Known):
    kind = "result"


class HostArithmetic(Known, TypeError):
    kind = "arithmetic"


class PassFailed(RuntimeError):
    """Its arguments are a file, a line and the compiler's words."""


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _without_repr(text: str) -> str:
    """Triton passes some errors on as `NameError('x is not defined')`."""
    quoted = re.fullmatch(r"\w+\((['\"].*['\"])\)", text, re.DOTALL)
    try:
        return str(ast.literal_eval(quoted[1])) if quoted else text
    except (SyntaxError, ValueError):
        return text


def _in_kernel(error: CompilationError, launch: list[Place]) -> Mistake:
    # The error holds the text of its function, and no more about it.
    functions = {each.src: each for each in gc.get_objects() if issubclass(type(each), JITFunction)}
    stack, column, text = launch, 0, ""
    for cause in _causes(error):
        if not isinstance(cause, CompilationError):
            text = text or str(cause) or type(cause).__name__
            continue
        text = _without_repr(cause.error_message or "") or text
        if (function := functions.get(cause.src)) and hasattr(cause.node, "lineno"):
            file, first_line = get_jit_fn_file_line(function)
            if not places.is_tritons(file):
                stack = [Place(file, first_line + cause.node.lineno - 1), *stack]
                column = cause.node.col_offset + 1 + len(function.raw_src[0]) - len(function.raw_src[0].lstrip())
    is_assertion = any(type(cause).__name__ == "CompileTimeAssertionFailure" for cause in _causes(error))
    return Mistake("static assert" if is_assertion else "compile", "", text, column, stack)


def _in_syntax(error: SyntaxError, stack: list[Place]) -> Mistake:
    kind = "tabs" if isinstance(error, TabError) else "indentation" if isinstance(error, IndentationError) else "syntax"
    if error.filename and places.is_users(error.filename):
        return Mistake(kind, "", error.msg, max(error.offset or 0, 0), [Place(error.filename, error.lineno or 0), *stack])
    return Mistake(kind, "", error.msg, 0, stack)


def explain(error: BaseException) -> Mistake:
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    stack = [Place(code.co_filename, line or 0) for code, line in reversed(frames) if places.is_users(code.co_filename)]
    if isinstance(error, CompilationError):
        return _in_kernel(error, stack)
    if isinstance(error, PassFailed):
        file, line, words = error.args
        return Mistake("compile", "", words, 0, [Place(file, int(line)), *stack] if places.is_users(file) else stack)
    if isinstance(error, SyntaxError):
        return _in_syntax(error, stack)
    kind, subject, text = "exception", type(error).__name__, "".join(traceback.format_exception_only(error)).partition(": ")[2]
    in_triton = [code.co_name for code, _ in frames if places.is_tritons(code.co_filename)]
    if isinstance(error, Known):
        kind, (subject, text) = error.kind, (*map(str, error.args), "", "")[:2]
    elif isinstance(error, SystemExit):
        kind = "exit"
    elif isinstance(error, ModuleNotFoundError):
        kind, subject = "no module", (error.name or "").partition(".")[0]
    elif isinstance(error, OutOfResources):
        kind, text = "launch", str(error)
    elif "compile" in in_triton or "parse_options" in in_triton or isinstance(error, triton.runtime.errors.PTXASError):
        kind, text = "compile", text.partition("Repro command")[0]
    elif "run" in in_triton and isinstance(error, (TypeError, KeyError)) and not places.is_users(frames[-1][0].co_filename):
        kind, text = "launch", text.replace("dynamic_func()", "the kernel")
    elif _NEEDS_CUDA.search(text):
        kind = "needs cuda"
    return Mistake(kind, subject, text, 0, stack)
