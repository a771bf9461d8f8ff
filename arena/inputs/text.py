"""Text files in any usual encoding, with any line ending, compressed or not."""

import codecs
import gzip
import io
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from arena.errors import ArenaError

MAX_LINE_LENGTH = 1_000_000
MAX_SMALL_FILE = 1_000_000

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


codecs.register_error("as-windows-text", _as_windows_text)


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if len(start) >= 2 and start[:2].count(0) == 1:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8"


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line's number and text. Bytes that are not UTF-8 are taken as Windows' Latin-1."""
    try:
        with ExitStack() as files:
            raw: io.BufferedReader | gzip.GzipFile = files.enter_context(path.open("rb"))
            if raw.peek(2).startswith(b"\x1f\x8b"):
                raw = files.enter_context(gzip.GzipFile(fileobj=raw))
            encoding = _encoding(raw.peek(4))
            text = files.enter_context(io.TextIOWrapper(raw, encoding, errors="as-windows-text"))
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), start=1):
                if len(line) > MAX_LINE_LENGTH:
                    raise ArenaError(f"{path}, line {number}: longer than {MAX_LINE_LENGTH:,} characters.")
                # Joining files leaves marks in the middle, and old editors end a file with Ctrl-Z.
                yield number, line.lstrip("\ufeff").rstrip("\n\x1a")
    except (EOFError, zlib.error):
        raise ArenaError(f"{path} is compressed, and is cut short or damaged.") from None
    except OSError as error:
        raise ArenaError(f"cannot read {path}: {error.strerror or error}.") from None


def read_small_file(path: Path) -> list[str]:
    """The lines of a file that a person typed."""
    lines, size = [], 0
    for _, line in read_lines(path):
        size += len(line) + 1
        if size > MAX_SMALL_FILE:
            raise ArenaError(f"{path} is larger than the limit of {MAX_SMALL_FILE:,} characters.")
        lines.append(line)
    return lines


def _is_control(character: str) -> bool:
    reorders_text = "\u202a" <= character <= "\u202e" or "\u2066" <= character <= "\u2069"
    return reorders_text or unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")


def printable(text: str, keep: str = "") -> str:
    """Someone else's text, with whatever could steer a terminal spelled out as an escape."""
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if _is_control(c) and c not in keep else c for c in text)
