"""The conversation with the simulator, which simulator/protocol/sim_messages.h describes."""
import ctypes
import enum
import os
import struct
import sys
import threading
from collections.abc import Iterable
from typing import NoReturn

from . import places, wire

SOCKET = 3
OUTPUT = 5
_FRAME = struct.Struct("=IIQ")
_MAGIC = 0x31435357
_CHUNK_BYTES = 96 << 10
_STACK_DEPTH = 64
_WORDS = 12

FromChild = enum.IntEnum("FromChild", "CALL DATA SIGNAL LOADED RESULT NO_ENTRY NOTE FAILED", start=0)
ToChild = enum.IntEnum("ToChild", "RETURN READ READ_TEXT MEASURE GATHER WRITE PRINT MAP PROTECT QUIT INVOKE START", start=0)

_turn = threading.RLock()
_line_numbers: dict[places.Place, int] = {}
# While this is set, a message may be half sent, and a signal's handler must not send another.
is_busy = False


def quit_now() -> NoReturn:
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(1)


def send(kind: FromChild, payload: bytes = b"") -> None:
    global is_busy
    rest = memoryview(_FRAME.pack(_MAGIC, kind, len(payload)) + payload)
    with _turn:
        was_busy, is_busy = is_busy, True
        try:
            while rest:
                rest = rest[os.write(SOCKET, rest) :]
        except OSError:
            quit_now()
        is_busy = was_busy


def _read(size: int) -> bytes:
    data = b""
    while len(data) < size:
        data += os.read(SOCKET, size - len(data)) or quit_now()
    return data


def receive() -> tuple[int, bytes]:
    _, kind, size = _FRAME.unpack(_read(_FRAME.size))
    return kind, _read(size)


def note(kind: str, *fields: object) -> None:
    """Tells sessions/python_listener.cc something. There is no answer."""
    send(FromChild.NOTE, b"".join(map(wire.text, (kind, *fields))))


def numbers_of(stack: Iterable[places.Place]) -> list[int]:
    """What stands for each place in a stack, as an address does for compiled code."""
    numbers = []
    for place in stack:
        if place not in _line_numbers:
            _line_numbers[place] = len(_line_numbers) + 1
            note("line", _line_numbers[place], places.shown(place.file), place.line)
        numbers.append(_line_numbers[place])
    return numbers[:_STACK_DEPTH]


def _obey(kind: int, order: wire.Reader) -> None:
    if kind == ToChild.READ:
        address, size = order.number(), order.number()
        for done in range(0, size, _CHUNK_BYTES):
            send(FromChild.DATA, wire.text(ctypes.string_at(address + done, min(_CHUNK_BYTES, size - done))))
    elif kind == ToChild.MEASURE:
        send(FromChild.DATA, struct.pack("=Q", 0))
    elif kind == ToChild.GATHER:
        pointers = ctypes.cast(order.number(), ctypes.POINTER(ctypes.c_void_p))
        parts: list[bytes] = []
        while not order.at_end():
            parts.append(ctypes.string_at(pointers[len(parts)], order.number("I")))
        send(FromChild.DATA, wire.text(b"".join(parts)))
    elif kind == ToChild.WRITE:
        address, data = order.number(), order.data()
        ctypes.memmove(address, data, len(data))
    elif kind == ToChild.PRINT:
        print(order.text(), end="", flush=True)
    else:
        quit_now()


def call(function: str, *words: int) -> int:
    """Has the simulator carry out a call of the CUDA runtime, and returns its error code."""
    global is_busy
    with _turn:
        stack = struct.pack(f"={_STACK_DEPTH}I", *(numbers_of(places.stack()) + [0] * _STACK_DEPTH)[:_STACK_DEPTH])
        arguments = struct.pack(f"={_WORDS}Q", *(word % 2**64 for word in words + (0,) * (_WORDS - len(words))))
        is_busy = True
        try:
            send(FromChild.CALL, stack + arguments + struct.pack("=Q", 0) + wire.text(function))
            while (message := receive())[0] != ToChild.RETURN:
                _obey(message[0], wire.Reader(message[1]))
            return int(wire.Reader(message[1]).number("i"))
        finally:
            is_busy = False
