"""A bot's end of its one gRPC stream, on a plain socket.

Loading and starting the gRPC library would be more than half of a Python bot's start, and a large round
starts hundreds of bots. This is the little of HTTP/2 that one stream to our own referee needs.
"""

import _socket  # `socket` takes a fifth as long to load as all the rest of a bot
import struct
from collections.abc import Iterator
from contextlib import suppress
from threading import Lock
from typing import Any, cast

from arena.protocol import METHOD, SERVICE

_DATA, _HEADERS, _RESET, _SETTINGS, _PING, _WINDOW_UPDATE, _CONTINUATION = 0, 1, 3, 4, 6, 8, 9
_END_STREAM = _ACK = 1
_END_HEADERS = 4
_INITIAL_WINDOW, _MAX_FRAME = 4, 5
_CONNECTION, _STREAM = 0, 1
_FIRST_WINDOW, _FIRST_MAX_FRAME = 65_535, 16_384
_OUR_WINDOW, _OUR_MAX_FRAME = 1 << 30, (1 << 24) - 1
_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_HEAD = struct.Struct(">IBI")  # the length and kind, the flags, and the stream
_PREFIX = struct.Struct(">BI")  # whether a message is compressed, and its length
_REQUEST = {":method": "POST", ":scheme": "http", ":path": f"/{SERVICE}/{METHOD}", ":authority": "arena"}
_REQUEST |= {"content-type": "application/grpc", "te": "trailers"}
# How our referee writes `grpc-status: 0`. Knowing it spares each bot the loading of a decoder.
_PLAIN_SUCCESS = b"\x0bgrpc-status\x010"


class Stream:
    """Iterate over it for the referee's messages. Any thread may `send`. Failures are `OSError`s."""

    def __init__(self, address: str) -> None:
        self._socket = _connect(address)
        self._sending = Lock()
        self._unsent = memoryview(b"")
        self._windows = [_FIRST_WINDOW, _FIRST_WINDOW]  # of the connection and the stream
        self._settings = {_INITIAL_WINDOW: _FIRST_WINDOW, _MAX_FRAME: _FIRST_MAX_FRAME}
        headers = b"".join(
            b"\0%c%s%c%s" % (len(k), k.encode(), len(v), v.encode()) for k, v in _REQUEST.items()
        )
        settings = struct.pack(">HIHI", _INITIAL_WINDOW, _OUR_WINDOW, _MAX_FRAME, _OUR_MAX_FRAME)
        self._socket.sendall(
            _PREFACE
            + _frame(_SETTINGS, 0, _CONNECTION, settings)
            + _frame(_WINDOW_UPDATE, 0, _CONNECTION, _OUR_WINDOW.to_bytes(4))
            + _frame(_HEADERS, _END_HEADERS, _STREAM, headers)
        )

    def close(self) -> None:
        self._socket.close()

    def send(self, message: bytes) -> None:
        """What the referee has no room for yet goes later, as its messages are read."""
        with self._sending:
            self._unsent = memoryview(b"".join([self._unsent, _PREFIX.pack(0, len(message)), message]))
            self._flush()

    def __iter__(self) -> Iterator[bytes]:
        data, headers, consumed = bytearray(), [], 0
        is_last_block = False
        for kind, flags, stream, body in self._frames():
            if kind == _DATA:
                data += body
                if (consumed := consumed + len(body)) > _OUR_WINDOW // 2:
                    for level in (_CONNECTION, _STREAM):
                        self._reply(_frame(_WINDOW_UPDATE, 0, level, consumed.to_bytes(4)))
                    consumed = 0
                while len(data) >= _PREFIX.size and len(data) >= (
                    end := _PREFIX.size + _PREFIX.unpack_from(data)[1]
                ):
                    yield bytes(data[_PREFIX.size : end])
                    del data[:end]
            elif kind in (_HEADERS, _CONTINUATION):
                if kind == _HEADERS:
                    headers.append(b"")
                    is_last_block = bool(flags & _END_STREAM)
                headers[-1] += body
                if is_last_block and flags & _END_HEADERS:
                    _require_success(headers)
                    return
            elif kind == _RESET:
                raise ConnectionError("it reset the stream")
            else:
                self._heed(kind, flags, stream, body)

    def _frames(self) -> Iterator[tuple[int, int, int, bytes]]:
        received = bytearray()
        while chunk := self._socket.recv(1 << 18):
            received += chunk
            while len(received) >= _HEAD.size:
                word, flags, stream = _HEAD.unpack_from(received)
                if len(received) < (end := _HEAD.size + (word >> 8)):
                    break
                yield word & 255, flags, stream, bytes(received[_HEAD.size : end])
                del received[:end]
        raise ConnectionError("it closed the connection")

    def _heed(self, kind: int, flags: int, stream: int, body: bytes) -> None:
        if kind == _WINDOW_UPDATE:
            with self._sending:
                self._windows[stream] += int.from_bytes(body)
                self._flush()
        elif kind == _PING and not flags & _ACK:
            self._reply(_frame(_PING, _ACK, _CONNECTION, body))
        elif kind == _SETTINGS and not flags & _ACK:
            self._reply(_frame(_SETTINGS, _ACK, _CONNECTION, b""))
            with self._sending:
                self._windows[_STREAM] -= self._settings[_INITIAL_WINDOW]
                self._settings.update(struct.iter_unpack(">HI", body))
                self._windows[_STREAM] += self._settings[_INITIAL_WINDOW]
                self._flush()

    def _reply(self, frame: bytes) -> None:
        with self._sending:
            self._write(frame)

    def _flush(self) -> None:
        while (size := min(len(self._unsent), *self._windows, self._settings[_MAX_FRAME])) > 0:
            self._write(_frame(_DATA, 0, _STREAM, self._unsent[:size]))
            self._unsent, self._windows = self._unsent[size:], [window - size for window in self._windows]

    def _write(self, frame: bytes) -> None:
        # If the referee has gone, its last words may still be waiting to be read.
        with suppress(ConnectionError):
            self._socket.sendall(frame)


def _frame(kind: int, flags: int, stream: int, body: bytes | memoryview) -> bytes:
    return _HEAD.pack(len(body) << 8 | kind, flags, stream) + body


def _connect(address: str) -> _socket.socket:
    place: object
    if address.startswith("unix:"):
        family, place = _socket.AF_UNIX, address.removeprefix("unix:").removeprefix("//")
    else:
        host, _, port = address.rpartition("/")[2].rpartition(":")
        family, *_, place = _socket.getaddrinfo(host, port, _socket.AF_INET, _socket.SOCK_STREAM)[0]
    line = _socket.socket(family)
    try:
        line.connect(cast(Any, place))
        if family == _socket.AF_INET:
            line.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
    except OSError:
        line.close()
        raise
    return line


def _require_success(headers: list[bytes]) -> None:
    """The status is in the last block. Each block can refer to those before it."""
    if _PLAIN_SUCCESS in headers[-1]:
        return
    from urllib.parse import unquote

    from hpack import Decoder

    decoder = Decoder()
    fields = {name: value for block in headers for name, value in decoder.decode(block, raw=True)}
    status = fields.get(b"grpc-status", b"missing").decode(errors="replace")
    if status != "0":
        words = unquote(fields.get(b"grpc-message", b""))
        raise ConnectionError(words or f"it failed (gRPC status {status})")
