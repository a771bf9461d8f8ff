"""Reads `bot.toml`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from arena.bots.packaging.package import MANIFEST_NAME, Manifest
from arena.bots.packaging.parameters import param_problem, size_problem
from arena.inputs.text import MAX_SMALL_FILE, printable
from arena.inputs.toml import Strict, TomlFile

MAX_NAME_LENGTH = 64
MAX_MANIFEST = 64_000
# Every pattern is tried on every file.
MAX_PATTERN_TEXT = 4_000

_Argument = Annotated[str, Field(pattern=r"^[^\x00]*$")]
_Command = Annotated[_Argument, Field(min_length=1)] | Annotated[list[_Argument], Field(min_length=1)]
_A_COMMAND = 'a list of words such as ["python", "bot.py"], or a string for the shell'


class _ManifestFile(Strict):
    name: str | None = Field(None, description="a string")
    build: _Argument | list[_Argument] = Field([], description=_A_COMMAND)
    run: _Command = Field(description=_A_COMMAND)
    protocol: Literal["grpc", "stdio"] = Field("grpc", description='"grpc" or "stdio"')
    runtime: str | None = Field(None, description="the name of one of the organiser's runtimes")
    max_batch: int | None = Field(None, ge=1, description="a whole number, 1 or more")
    exclude: list[str] = Field([], description='a list of file patterns such as ["target", "*.log"]')
    requirements: str | None = Field(None, description='the name of a file, such as "requirements.txt"')
    whole_game: bool = Field(False, description="true or false")
    params: dict[str, Any] = Field({}, description="a table of numbers, flags and text")

    @model_validator(mode="before")
    @classmethod
    def _lift_appended_keys(cls, keys: dict[str, Any]) -> dict[str, Any]:
        """A line that is added to the end of a starter's file lands under [params], and must still count."""
        params = keys.get("params")
        if not isinstance(params, dict):
            return keys
        lifted = {
            key: params[key] for key in params if key in cls.model_fields and key not in (*keys, "name")
        }
        return keys | lifted | {"params": {key: params[key] for key in params if key not in lifted}}


# Under [params], one of these is far likelier to be a line that was added at the end of the file.
RESERVED_KEYS = _ManifestFile.model_fields.keys() - {"name"}


def read_manifest(folder: Path, is_kept: bool = False) -> Manifest:
    """The limits on its size do not apply to one that the arena has taken in already."""
    file = TomlFile(folder / MANIFEST_NAME, most_characters=MAX_SMALL_FILE if is_kept else MAX_MANIFEST)
    found = file.read(_ManifestFile)
    if not is_kept and sum(map(len, found.exclude)) + len(found.exclude) > MAX_PATTERN_TEXT:
        excess = f"its patterns can have {MAX_PATTERN_TEXT:,} characters in all. Name folders, or use *."
        raise file.error(["exclude"], excess)
    problem = None if found.name is None else name_problem(found.name)
    if problem:
        raise file.error(["name"], problem)
    if found.whole_game and found.protocol != "stdio":
        raise file.error(["whole_game"], 'it is for the bridge, so it needs protocol = "stdio".')
    _check_params(file, found.params)
    return Manifest(
        _arguments(found.run),
        found.name,
        _arguments(found.build),
        found.protocol,
        found.runtime,
        found.max_batch,
        tuple(found.exclude),
        found.requirements,
        found.params,
        found.whole_game,
    )


def _check_params(file: TomlFile, params: dict[str, Any]) -> None:
    for key, value in params.items():
        if key in RESERVED_KEYS:
            raise file.error(
                ["params", key], "that is a key of bot.toml itself. Give it once, above [params]."
            )
        problem = param_problem(key, value)
        if problem:
            raise file.error(["params", key], problem)
    problem = size_problem(params)
    if problem:
        raise file.error(["params"], problem)


def name_problem(name: str) -> str | None:
    if not name.strip():
        return "a name cannot be blank."
    if len(name) > MAX_NAME_LENGTH:
        return f"a name can have at most {MAX_NAME_LENGTH} characters."
    if printable(name) != name:
        return "a name cannot have control characters in it."
    return None


def _arguments(command: str | list[str]) -> tuple[str, ...]:
    return ("sh", "-c", command) if isinstance(command, str) and command else tuple(command)
