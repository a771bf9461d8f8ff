"""Text files in UTF-8, Windows' Latin-1 or marked UTF-16, with any line ending, compressed or not."""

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

# The start of a file stands for the whole, so that a long log can be streamed.
_SAMPLE_BYTES = 1 << 20


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line's number and text."""
    try:
        with ExitStack() as files:
            raw: io.BufferedReader | gzip.GzipFile = files.enter_context(path.open("rb"))
            if raw.peek(2).startswith(b"\x1f\x8b"):
                raw = files.enter_context(gzip.GzipFile(fileobj=raw))
            buffered = io.BufferedReader(raw, _SAMPLE_BYTES)
            start, encoding = _guess(_whole_characters(buffered.peek()))
            if "\0" in start[:4]:
                raise UnicodeError
            text = files.enter_context(io.TextIOWrapper(buffered, encoding))
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), start=1):
                if len(line) > MAX_LINE_LENGTH:
                    raise ArenaError(f"{path}, line {number}: longer than {MAX_LINE_LENGTH:,} characters.")
                # Joining files leaves marks in the middle, and old editors end a file with Ctrl-Z.
                yield number, line.lstrip("\ufeff").rstrip("\n\x1a")
    except UnicodeError:
        raise ArenaError(
            f"{path} is not text in one encoding that the arena reads. Save it as UTF-8."
        ) from None
    except (EOFError, zlib.error):
        raise ArenaError(f"{path} is compressed, and is cut short or damaged.") from None
    except OSError as error:
        raise ArenaError(f"cannot read {path}: {error.strerror or error}.") from None


def _guess(sample: bytes) -> tuple[str, str]:
    """The text, and its encoding."""
    if sample.isascii():
        return sample.decode(), "utf-8"
    from ftfy import guess_bytes  # slow to load

    return guess_bytes(sample)


def _whole_characters(sample: bytes) -> bytes:
    """A sample that is less than the file must not end in the middle of a character."""
    end = len(sample)
    while len(sample) == _SAMPLE_BYTES and not sample[end - 2 : end].isascii():
        end -= 2
    return sample[:end]


def read_small_file(path: Path, most_characters: int = MAX_SMALL_FILE) -> list[str]:
    """The lines of a file that a person typed."""
    lines, size = [], 0
    for _, line in read_lines(path):
        size += len(line) + 1
        if size > most_characters:
            raise ArenaError(f"{path} is larger than the limit of {most_characters:,} characters.")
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
