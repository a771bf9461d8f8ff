"""TOML files checked against a model, with errors that name the file, the line and the key."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from arena.errors import ArenaError, suggest
from arena.inputs.text import MAX_SMALL_FILE, read_small_file

# The memory that it takes to read a dotted key grows with the square of its length.
_MOST_KEY_PARTS = 64
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')"""
_LONG_KEY = re.compile(rf"(?:\.\s*+{_KEY_PART}\s*+){{{_MOST_KEY_PARTS}}}")


class Strict(BaseModel):
    """A table in which a mistyped key or a value of the wrong type is an error."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    @classmethod
    def advice_on(cls, unknown_key: str) -> str:
        return suggest(unknown_key, cls.model_fields)


_Model = TypeVar("_Model", bound=Strict)


class TomlFile:
    def __init__(self, path: Path, label: str | None = None, most_characters: int = MAX_SMALL_FILE) -> None:
        self._label = label or str(path)
        self._lines = read_small_file(path, most_characters)

    def read(self, model: type[_Model]) -> _Model:
        for number, line in enumerate(self._lines, start=1):
            if _LONG_KEY.search(line):
                raise ArenaError(
                    f"{self._label}, line {number}: a key can have at most {_MOST_KEY_PARTS} parts."
                )
        try:
            return self._read(model)
        except ValueError:  # Python converts no more than 4,300 digits
            raise ArenaError(f"{self._label} has a number that is too long to read. Shorten it.") from None

    def _read(self, model: type[_Model]) -> _Model:
        try:
            return model.model_validate(tomllib.loads("\n".join(self._lines) + "\n"))
        except tomllib.TOMLDecodeError as error:
            raise self._syntax_error(str(error)) from None
        except RecursionError:
            raise ArenaError(f"{self._label} is nested too deeply to read.") from None
        except ValidationError as error:
            # A mistyped key explains a missing one, so it goes first.
            first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
            raise self._model_error(first, model) from None

    def error(self, keys: Sequence[str], problem: str) -> ArenaError:
        """An error about the value at a path of keys."""
        start, found = 0, 0
        for key in keys:
            pattern = re.compile(rf"""(^|[\[{{,.])\s*["']?{re.escape(key)}["']?\s*[=\].]""")
            for index in range(start, len(self._lines)):
                if not self._lines[index].lstrip().startswith("#") and pattern.search(self._lines[index]):
                    start, found = index, index + 1
                    break
        where = f"{self._label}, line {found}" if found else self._label
        return ArenaError(f"{where}, key '{'.'.join(keys)}': {problem}")

    def _syntax_error(self, message: str) -> ArenaError:
        at = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", message)
        last = max((n for n, line in enumerate(self._lines, start=1) if line.strip()), default=1)
        number = min(int(at[1]), last) if at and at[1] else last
        line = self._lines[number - 1].strip()
        hint = ""
        if re.search("[“”‘’]", line):
            hint = "\nUse straight quotes, not curly ones."
        elif "\xa0" in self._lines[number - 1]:
            hint = "\nThe line has a no-break space, as text from a web page may. Type an ordinary one."
        elif "\\" in line:
            hint = "\nPut text with backslashes in 'single quotes'."
        problem = message[: at.start()] if at else message
        return ArenaError(f"{self._label}, line {number}: not valid TOML ({problem}):\n  {line[:200]}{hint}")

    def _model_error(self, found: ErrorDetails, model: type[Strict]) -> ArenaError:
        key = str(found["loc"][0])
        if found["type"] == "extra_forbidden":
            return self.error([key], f"there is no such key. {model.advice_on(key)}")
        wanted = model.model_fields[key].description
        if found["type"] == "missing":
            return ArenaError(f"{self._label} has no key '{key}'. Add it: it must be {wanted}.")
        return self.error([key], f"it must be {wanted}, not {repr(found['input'])[:80]}.")
