"""Protobuf's wire format, for the messages that there is one of for every decision.

Building and reading those through the protobuf library takes many times as long as playing the game, and
loading it is a good part of a bot's start. The tests hold this code to that library.
"""

from typing import Final

from librt.strings import BytesWriter, read_f64_le, write_f64_le
from mypy_extensions import i64, mypyc_attr, u8

_NUMBER: Final = 0
_EIGHT_BYTES: Final = 1
_NESTED: Final = 2
_GROUP_START: Final = 3
_GROUP_END: Final = 4
_FOUR_BYTES: Final = 5
# A number that does not fit in this many bits is negative, and all such are read as -1.
_NUMBER_BITS: Final = 63


@mypyc_attr(acyclic=True)
class Writer:
    def __init__(self) -> None:
        self._data: Final = BytesWriter()

    def take(self, field: i64) -> bytes:
        """What has been written, as this field of an outer message. The writer is then empty."""
        message = self._data.getvalue()
        self._data.truncate(0)
        self.varint(field << 3 | _NESTED)
        self.varint(len(message))
        head = self._data.getvalue()
        self._data.truncate(0)
        return head + message

    def number(self, field: i64, value: i64) -> None:
        self.varint(field << 3 | _NUMBER)
        self.varint(value)

    def member(self, field: i64, member: i64) -> None:
        """A seat, a suit, a call, a contract or a phase. On the wire, zero means unspecified."""
        self.number(field, member + 1)

    def double(self, field: i64, value: float) -> None:
        self.varint(field << 3 | _EIGHT_BYTES)
        write_f64_le(self._data, value)

    def text(self, field: i64, value: str) -> None:
        start = self.begin(field)
        self._data.write(value.encode(errors="replace"))
        self.end(start)

    def begin(self, field: i64) -> i64:
        """Opens a message or a packed list. Give the result to `end`."""
        self.varint(field << 3 | _NESTED)
        self._data.append(0)  # for its length
        return len(self._data)

    def end(self, start: i64) -> None:
        length: i64 = len(self._data) - start
        while length >= 0x80:  # one byte was not enough
            self._data[start - 1] = u8(length & 0x7F | 0x80)
            self._make_room(start)
            start, length = start + 1, length >> 7
        self._data[start - 1] = u8(length)

    def varint(self, value: i64) -> None:
        while value >= 0x80:
            self._data.append(u8(value & 0x7F | 0x80))
            value >>= 7
        self._data.append(u8(value))

    def _make_room(self, at: i64) -> None:
        last: i64 = len(self._data)
        self._data.append(0)
        for index in range(last, at, -1):
            self._data[index] = self._data[index - 1]


@mypyc_attr(acyclic=True)
class Reader:
    """Steps through a message's fields. Bytes that are not a message raise `ValueError`."""

    def __init__(self, data: bytes, start: i64, end: i64) -> None:
        self.value: i64 = 0  # the number in the field, or its length if it is nested
        self.is_nested = False
        self._fixed_key: i64 = 0  # of the last field of fixed size
        self._data: Final = data
        self._at = start
        self._from = start  # where the last field's contents begin
        self._end = end
        self._inner: Reader | None = None

    @property
    def has_more(self) -> bool:
        return self._at < self._end

    def field(self) -> i64:
        """Steps over the next field, and returns which it was. A group, or one of fixed size, gives 0."""
        key = self.varint()
        kind = key & 7
        self.is_nested = kind == _NESTED
        if kind == _NUMBER:
            self._from = self._at
            self.value = self.varint()
            return key >> 3
        if kind == _NESTED:
            self.value = self.varint()
        elif kind in (_EIGHT_BYTES, _FOUR_BYTES):
            self._fixed_key = key
            key, self.value = 0, 8 if kind == _EIGHT_BYTES else 4
        elif kind == _GROUP_START:
            self._skip_group()
            return 0
        else:
            raise ValueError("an unknown kind of field")
        if not 0 <= self.value <= self._end - self._at:
            raise ValueError("a field is cut short")
        self._from = self._at
        self._at += self.value
        return key >> 3

    def double(self, wanted: i64, otherwise: float) -> float:
        """What the last field holds, if it is this one and a double. Ask only after `field` gave 0."""
        is_wanted = self._fixed_key == wanted << 3 | _EIGHT_BYTES
        self._fixed_key = 0
        return read_f64_le(self._data, self._from) if is_wanted else otherwise

    def inside(self) -> "Reader":
        """What the last field holds: a message, or a list's numbers, packed or one at a time.

        The next call gives this reader anew.
        """
        inner = self._inner
        if inner is None:
            inner = self._inner = Reader(self._data, 0, 0)
        inner._at, inner._end = self._from, self._at
        return inner

    def copy(self) -> "Reader":
        return Reader(self._data, self._at, self._end)

    def look_ahead(self, wanted: i64) -> i64:
        """The number in a field further on, or 0 if it has been left out. The reader stays where it is."""
        at = self._at
        found: i64 = 0
        while self.has_more:
            if self.field() == wanted and not self.is_nested:
                found = self.value
                break
        self._at = at
        return found

    def varint(self) -> i64:
        at = self._at
        if at < self._end and (only := i64(self._data[at])) < 0x80:
            self._at = at + 1
            return only
        return self._long_varint()

    def _long_varint(self) -> i64:
        value: i64 = 0
        shift: i64 = 0
        while self._at < self._end and shift <= _NUMBER_BITS:
            byte: i64 = self._data[self._at]
            self._at += 1
            if shift < _NUMBER_BITS:
                value |= (byte & 0x7F) << shift
            elif byte:
                value = -1
            if byte < 0x80:
                return value
            shift += 7
        raise ValueError("a number is cut short, or too long")

    def _skip_group(self) -> None:
        depth = 1
        while depth:
            at = self._at
            kind = self.varint() & 7
            if kind in (_GROUP_START, _GROUP_END):
                depth += 1 if kind == _GROUP_START else -1
            else:
                self._at = at
                self.field()
        self.is_nested = False


def read(data: bytes) -> Reader:
    return Reader(data, 0, len(data))


def zigzag(value: i64) -> i64:
    """A signed number as a sint32 holds it."""
    return 2 * value if value >= 0 else -2 * value - 1


def unzigzag(value: i64) -> i64:
    return -(value + 1 >> 1) if value & 1 else value >> 1
