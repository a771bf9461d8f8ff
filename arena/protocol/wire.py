"""Protobuf's wire format, for the messages that there is one of for every decision.

Building and reading those through the protobuf library takes many times as long as playing the game, and
loading it is a good part of a bot's start. The tests hold this code to that library.
"""

import struct
from typing import Final

from mypy_extensions import i64, mypyc_attr

_NUMBER: Final = 0
_EIGHT_BYTES: Final = 1
_NESTED: Final = 2
_FOUR_BYTES: Final = 5
# Enough for a seed, and few enough that a stranger's number cannot overflow.
_LONGEST_NUMBER_BITS: Final = 56


@mypyc_attr(acyclic=True)
class Writer:
    def __init__(self) -> None:
        self._data = bytearray(1024)
        self._room: i64 = 1024
        self._at: i64 = 0

    def take(self) -> bytes:
        """What has been written. The writer is then empty."""
        written, self._at = bytes(self._data[: self._at]), 0
        return written

    def number(self, field: i64, value: i64) -> None:
        self.varint(field << 3 | _NUMBER)
        self.varint(value)

    def double(self, field: i64, value: float) -> None:
        self.varint(field << 3 | _EIGHT_BYTES)
        for byte in struct.pack("<d", value):
            self._byte(byte)

    def text(self, field: i64, value: str) -> None:
        start = self.begin(field)
        for byte in value.encode(errors="replace"):
            self._byte(byte)
        self.end(start)

    def begin(self, field: i64) -> i64:
        """Opens a message or a packed list. Give the result to `end`."""
        self.varint(field << 3 | _NESTED)
        self._byte(0)  # for its length
        return self._at

    def end(self, start: i64) -> None:
        length = self._at - start
        while length >= 0x80:  # one byte was not enough
            self._data[start - 1] = length & 0x7F | 0x80
            self._data.insert(start, 0)
            start, length = start + 1, length >> 7
            self._at += 1
            self._room += 1
        self._data[start - 1] = length

    def varint(self, value: i64) -> None:
        while value >= 0x80:
            self._byte(value & 0x7F | 0x80)
            value >>= 7
        self._byte(value)

    def _byte(self, value: i64) -> None:
        if self._at == self._room:
            self._grow()
        self._data[self._at] = value
        self._at += 1

    def _grow(self) -> None:
        self._data.extend(bytes(self._room))
        self._room *= 2


@mypyc_attr(acyclic=True)
class Reader:
    """Steps through a message's fields. Bytes that are not a message raise `ValueError`."""

    def __init__(self, data: bytes, start: i64, end: i64) -> None:
        self.value: i64 = 0  # the number in the field, or its length if it is nested
        self.is_nested = False
        self._data: Final = data
        self._at = start
        self._end: Final = end

    @property
    def has_more(self) -> bool:
        return self._at < self._end

    def field(self) -> i64:
        """Steps over the next field, and returns which it was. One of a fixed size is given as 0."""
        key = self.varint()
        kind = key & 7
        self.is_nested = kind == _NESTED
        if kind == _NUMBER:
            self.value = self.varint()
            return key >> 3
        if kind == _NESTED:
            self.value = self.varint()
        elif kind in (_EIGHT_BYTES, _FOUR_BYTES):
            key, self.value = 0, 8 if kind == _EIGHT_BYTES else 4
        else:
            raise ValueError("an unknown kind of field")
        self._at += self.value
        if self._at > self._end:
            raise ValueError("a field is cut short")
        return key >> 3

    def inside(self) -> "Reader":
        """The message or packed list that was last stepped over."""
        if not self.is_nested:
            raise ValueError("a number where a message should be")
        return Reader(self._data, self._at - self.value, self._at)

    def varint(self) -> i64:
        value: i64 = 0
        shift: i64 = 0
        while self._at < self._end and shift < _LONGEST_NUMBER_BITS:
            byte: i64 = self._data[self._at]
            self._at += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
            shift += 7
        raise ValueError("a number is cut short, or too long")


def read(data: bytes) -> Reader:
    return Reader(data, 0, len(data))


def zigzag(value: i64) -> i64:
    """A signed number as a sint32 holds it."""
    return 2 * value if value >= 0 else -2 * value - 1


def unzigzag(value: i64) -> i64:
    return -(value + 1 >> 1) if value & 1 else value >> 1
