"""A bot's parameters: what may be declared, and setting them for one entrant."""

import ast
import json
import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from warnings import catch_warnings

from arena.bots.packaging.package import MANIFEST_NAME, Package, Param
from arena.errors import ArenaError, suggest

KEY = r"[A-Za-z_][A-Za-z0-9_-]*"
# They travel in one variable of the environment.
MAX_PARAMS_LENGTH = 32_000
# Every language holds a whole number of this size exactly.
_LARGEST_WHOLE = 2**53
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_MOST_SOURCE_BYTES = 2_000_000
_NOT_PLAIN = "the arena reads params() without running it, so give it plain values: params(solo=5.5)."

# By entrant's name, and then by key. Text is read as whatever kind the parameter is.
Changes = Mapping[str, Mapping[str, object]]


def param_problem(key: str, value: object) -> str | None:
    if not re.fullmatch(KEY, key):
        return "a parameter's name has only letters, digits, _ and -, and begins with a letter."
    if type(value) not in _KINDS:
        return f"a parameter is a number, true or false, or text, not {repr(value)[:80]}."
    if isinstance(value, float) and not math.isfinite(value):
        return f"a parameter cannot be {value}. Give an ordinary number."
    if isinstance(value, int) and abs(value) > _LARGEST_WHOLE:
        return f"a whole number can be at most {_LARGEST_WHOLE:,}."
    return None


def size_problem(params: Mapping[str, object]) -> str | None:
    if len(json.dumps(params)) > MAX_PARAMS_LENGTH:
        return f"the parameters can take {MAX_PARAMS_LENGTH:,} characters of JSON. Put long text in a file."
    return None


def declared_in(script: Path, reserved: Collection[str]) -> dict[str, Param]:
    """What a Python file passes to the SDK's `params`. The file is read, and never run."""
    source = script.read_bytes() if script.stat().st_size <= _MOST_SOURCE_BYTES else b""
    try:
        with catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source if b"params" in source else b"")))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return {}  # Python will say what is wrong with it
    spellings = {"sdk.params", "arena.sdk.params"} | {
        alias.asname or "params"
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module == "arena.sdk"
        for alias in node.names
        if alias.name == "params"
    }
    calls = [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) in spellings]
    return {word.arg or "": _default_of(word, script, reserved) for call in calls for word in call.keywords}


def _default_of(word: ast.keyword, script: Path, reserved: Collection[str]) -> Param:
    try:
        value: Param = ast.literal_eval(word.value)
        problem = param_problem(word.arg, value) if word.arg else _NOT_PLAIN
    except (ValueError, TypeError):
        problem = _NOT_PLAIN
    if word.arg in reserved:
        problem = f"'{word.arg}' is a key of {MANIFEST_NAME}, so a parameter needs another name."
    if problem:
        raise ArenaError(f"{script}, line {word.lineno}: {problem}")
    return value


def toml_lines(params: Mapping[str, Param]) -> list[str]:
    # JSON spells these values as TOML does, but for the one character that only TOML escapes.
    spelled = {key: json.dumps(value, ensure_ascii=False) for key, value in params.items()}
    return ["[params]", *(f"{key} = {text}".replace("\x7f", "\\u007f") for key, text in spelled.items())]


def default_of(package: Package, key: str) -> Param:
    declared = package.manifest.params
    if key not in declared:
        advice = f"Declare it under [params] in its {MANIFEST_NAME}, or with params() in a lone Python file."
        raise ArenaError(
            f"'{package.name}' has no parameter '{key}'. {suggest(key, declared) if declared else advice}"
        )
    return declared[key]


def value_for(package: Package, key: str, given: object) -> Param:
    """`given` as a value of the kind that the parameter's default has."""
    default = default_of(package, key)
    kind = type(default)
    value = _read(given, kind) if isinstance(given, str) else given
    if kind is float and type(value) is int and not param_problem(key, value):
        value = float(value)
    if type(value) is not kind or not isinstance(value, Param):
        allows_fractions = kind is int and type(_read(str(given), float)) is float
        advice = f" To allow fractions, declare it as {default}.0." if allows_fractions else ""
        raise ArenaError(f"'{key}' of '{package.name}' must be {_KINDS[kind]}, not {given!r}.{advice}")
    problem = param_problem(key, value)
    if problem:
        raise ArenaError(f"'{key}' of '{package.name}': {problem}")
    return value


def _read(text: str, kind: type) -> object:
    try:
        return _FLAGS.get(text.strip().lower()) if kind is bool else kind(text)
    except ValueError:
        return None


def changed(package: Package, values: Mapping[str, object]) -> Package:
    checked = {key: value_for(package, key, given) for key, given in values.items()}
    package = replace(package, changes={**package.changes, **checked})
    problem = size_problem(package.params)
    if problem:
        raise ArenaError(f"'{package.name}': {problem}")
    return package


def with_params(packages: Sequence[Package], changes: Changes) -> list[Package]:
    names = list(dict.fromkeys(package.name for package in packages))
    for name in changes:
        if name not in names:
            advice = suggest(name, names) if names else "Name the bot too."
            raise ArenaError(f"a parameter is set for '{name}', but no bot here is called that. {advice}")
    return [changed(package, changes.get(package.name, {})) for package in packages]
