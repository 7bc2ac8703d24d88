"""Stops an endless loop and says where it is. The grader has limits of its own behind these."""
import contextlib
import signal
from collections.abc import Iterator
from types import FrameType

from . import link, places

_COMPILE_SECONDS = 120
_RETRY_SECONDS = 0.005
_cause = "timeout"


def _on_alarm(number: int, _: FrameType | None) -> None:
    if link.is_busy:
        return
    signal.setitimer(signal.ITIMER_PROF, 0)
    signal.setitimer(signal.ITIMER_REAL, 0)
    # An exception would not do: the loop may catch it.
    link.note("mistake", "waiting" if number == signal.SIGALRM else _cause, "", "", 0, *link.numbers_of(places.stack()))
    link.quit_now()


def start(processor_seconds: float, waiting_seconds: float = 0) -> None:
    """Zero is no limit."""
    signal.signal(signal.SIGPROF, _on_alarm)
    signal.setitimer(signal.ITIMER_PROF, processor_seconds, _RETRY_SECONDS)
    if waiting_seconds:
        signal.signal(signal.SIGALRM, _on_alarm)
    signal.setitimer(signal.ITIMER_REAL, waiting_seconds, _RETRY_SECONDS)


def stop() -> None:
    signal.setitimer(signal.ITIMER_PROF, 0)
    signal.setitimer(signal.ITIMER_REAL, 0)


@contextlib.contextmanager
def _set(timer: int, seconds: float) -> Iterator[None]:
    before = signal.setitimer(timer, seconds, _RETRY_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(timer, *before)


def simulating() -> contextlib.AbstractContextManager[None]:
    return _set(signal.ITIMER_REAL, 0)


@contextlib.contextmanager
def compiling() -> Iterator[None]:
    """The compiler's time is not that of host code, and its crash is not the student's."""
    global _cause
    link.note("compiling", *link.numbers_of(places.stack()))
    _cause = "compile timeout"
    try:
        with _set(signal.ITIMER_REAL, 0), _set(signal.ITIMER_PROF, _COMPILE_SECONDS):
            yield
    finally:
        _cause = "timeout"
        link.note("compiled")
