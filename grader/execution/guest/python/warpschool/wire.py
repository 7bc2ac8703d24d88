"""The payload of a message, as simulator/protocol/message.h lays it out."""
import struct
from typing import Any


def text(value: object) -> bytes:
    data = value if isinstance(value, bytes) else str(value).encode(errors="replace")
    return struct.pack("=Q", len(data)) + data


class Reader:
    def __init__(self, payload: bytes) -> None:
        self._payload = payload
        self._at = 0

    def number(self, code: str = "Q") -> Any:
        """`code` is one of the struct module's."""
        (value,) = struct.unpack_from("=" + code, self._payload, self._at)
        self._at += struct.calcsize("=" + code)
        return value

    def data(self) -> bytes:
        size = self.number()
        self._at += size
        return self._payload[self._at - size : self._at]

    def text(self) -> str:
        return self.data().decode(errors="replace")

    def at_end(self) -> bool:
        return self._at == len(self._payload)
