"""Which files are the user's, and where in them the code now is."""
import functools
import importlib.util
import os
import sys
from types import FrameType
from typing import NamedTuple

_LIBRARIES = (os.path.dirname(os.path.dirname(__file__)) + os.sep, os.path.dirname(os.__file__) + os.sep)
_shown_names: dict[str, str] = {}
_first_folder = os.getcwd()


class Place(NamedTuple):
    file: str
    line: int


def adopt(path: str, shown_name: str) -> None:
    """Makes a file the user's, wherever it lies."""
    _shown_names[path] = shown_name


@functools.cache
def shown(path: str) -> str:
    if path in _shown_names:
        return _shown_names[path]
    relative = os.path.relpath(path, _first_folder)
    return path if relative.startswith(os.pardir) else relative


@functools.cache
def is_users(path: str) -> bool:
    is_library = path.startswith(_LIBRARIES) or f"-packages{os.sep}" in path or is_tritons(path)
    return path in _shown_names or (os.path.isabs(path) and not is_library)


def is_tritons(path: str) -> bool:
    return path.startswith(os.path.dirname(sys.modules["triton"].__file__ or "") + os.sep)


def stack() -> list[Place]:
    """The calls in progress that are in the user's files, innermost first."""
    found = []
    frame: FrameType | None = sys._getframe()
    while frame:
        if is_users(frame.f_code.co_filename):
            found.append(Place(frame.f_code.co_filename, frame.f_lineno or 0))
        frame = frame.f_back
    return found


def read_source(path: str) -> str:
    """Python compiles a comment that it cannot decode, and then Triton finds no text for the kernel."""
    with open(path, "rb") as file:
        data = file.read()
    try:
        return importlib.util.decode_source(data)
    except (UnicodeDecodeError, SyntaxError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise SyntaxError("the file is not saved as UTF-8", (path, line, 0, None)) from None
