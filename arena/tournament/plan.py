"""A tournament as the organiser asks for it, in arguments or in a TOML file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from arena.bots.limits import Limits
from arena.bots.locate import locate_all
from arena.bots.package import Package
from arena.errors import ArenaError
from arena.inputs.text import printable
from arena.inputs.toml import Strict, TomlFile
from arena.records.pbn import read_pbn
from arena.records.store import Kind
from arena.referee.pace import DEFAULT_IN_FLIGHT
from arena.rules import Deal
from arena.rules.house import HouseRules, parse_rules
from arena.tournament.conditions import Conditions
from arena.tournament.pools import Machines

DEFAULT_BOARDS = 1_000
MAX_ENTRANTS = 200
MAX_BOARDS = 100_000_000
MAX_WORKERS = 1_024
MAX_IN_FLIGHT = 16_384


class Request(Strict):
    """The keys of a tournament file, which are also the options of `arena run`."""

    name: str | None = Field(default=None, description="a string")
    bots: list[str] = Field(default=[], description='a list such as ["steady", "mine=./my-bot"]')
    boards: int | None = Field(default=None, description="a whole number")
    deals: str | None = Field(default=None, description="the path of a PBN file")
    seed: str | int | None = Field(default=None, description="a string")
    workers: int | None = Field(default=None, description="a whole number")
    scheduler: str | None = Field(default=None, description="the address of a Dask scheduler")
    in_flight: int | None = Field(default=None, description="a whole number")
    sandbox: Literal["auto", "on", "off"] | None = Field(default=None, description='"auto", "on" or "off"')
    build_network: bool | None = Field(default=None, description="true or false")
    rules: dict[str, Any] = Field(default={}, description="a table of house rules")
    limits: dict[str, Any] = Field(default={}, description="a table of limits")

    @classmethod
    def advice_on(cls, unknown_key: str) -> str:
        for table, keys in (("rules", HouseRules._fields), ("limits", asdict(Limits()))):
            if unknown_key in keys:
                return f"Put it under [{table}]."
        return super().advice_on(unknown_key)

    def machines(self) -> Machines:
        return Machines(self.workers, self.scheduler)

    def overridden_by(self, other: "Request") -> "Request":
        given = other.model_dump(exclude_defaults=True)
        tables = {"rules": self.rules | other.rules, "limits": self.limits | other.limits}
        return self.model_copy(update=given | tables)


@dataclass(frozen=True)
class Boards:
    """The boards of a round. They are dealt from a secret, unless a file gives them."""

    count: int
    seed: str | None = field(default=None, repr=False)
    file: Path | None = None
    deals: Sequence[Deal] = ()


@dataclass(frozen=True)
class Plan:
    name: str
    packages: Sequence[Package]
    boards: Boards
    conditions: Conditions
    machines: Machines
    kind: Kind = Kind.TOURNAMENT
    settings: dict[str, Any] = field(default_factory=dict)


Blame = Callable[[Sequence[str], str], ArenaError]
_COUNT_LIMITS = {"boards": MAX_BOARDS, "workers": MAX_WORKERS, "in_flight": MAX_IN_FLIGHT}


def _blame_option(keys: Sequence[str], problem: str) -> ArenaError:
    return ArenaError(problem)


def check_count(what: str, count: int | None, blame: Blame = _blame_option) -> None:
    if count is not None and not 1 <= count <= _COUNT_LIMITS[what]:
        raise blame(
            [what], f"{what.replace('_', '-')} must be from 1 to {_COUNT_LIMITS[what]:,}, not {count}."
        )


def _check(request: Request, blame: Blame) -> None:
    for what in _COUNT_LIMITS:
        check_count(what, getattr(request, what), blame)
    if request.seed == "":
        raise blame(["seed"], "the seed is empty. Leave it out to have a random secret.")
    for key in ("seed", "name"):
        if printable(text := str(getattr(request, key))) != text:
            raise blame([key], f"the {key} must be plain text, not '{printable(text)}'.")
    readers: Mapping[str, Callable[[Mapping[str, object]], object]] = {
        "rules": parse_rules,
        "limits": Limits().changed,
    }
    for table, read in readers.items():
        for key, value in getattr(request, table).items():
            if key in Request.model_fields and blame is not _blame_option:
                raise blame([table, key], f"it belongs at the top of the file, above [{table}].")
            try:
                read({key: value})
            except ValueError as error:
                raise blame([table, key], str(error)) from None


def conditions_for(request: Request) -> Conditions:
    _check(request, _blame_option)
    return Conditions(
        parse_rules(request.rules),
        Limits().changed(request.limits),
        request.in_flight or DEFAULT_IN_FLIGHT,
        request.sandbox or "auto",
        request.build_network is not False,
    )


def boards_for(request: Request, base: Path, played: Iterable[tuple[int, Deal]] = ()) -> Boards:
    _check(request, _blame_option)
    seed = None if request.seed is None else str(request.seed)
    if request.deals is None:
        return Boards(request.boards or DEFAULT_BOARDS, seed)
    file = base / request.deals
    deals = read_pbn(file, played)
    if (request.boards or 0) > len(deals):
        raise ArenaError(f"{file} has only {len(deals):,} deals, not {request.boards:,}. Leave out --boards.")
    return Boards(request.boards or len(deals), seed, file, deals[: request.boards])


def make_plan(request: Request, path: Path | None = None) -> Plan:
    """Checks a request, whose options override those of the file if there is one, and finds its bots."""
    blame: Blame = _blame_option
    deals_base = path.parent if path and request.deals is None else Path()
    if path is not None:
        file = TomlFile(path)
        written = file.read(Request)
        blame = file.error
        _check(written, blame)
        request = written.overridden_by(request)
    conditions = conditions_for(request)
    if not 2 <= len(request.bots) <= MAX_ENTRANTS:
        raise blame(["bots"], f"a tournament takes 2 to {MAX_ENTRANTS} bots, not {len(request.bots)}.")
    try:
        packages = locate_all(request.bots, path.parent if path else Path())
    except ArenaError as error:
        raise blame(["bots"], str(error)) from None
    boards = boards_for(request, deals_base)
    private = [path, boards.file, *(package.origin for package in packages)]
    return Plan(
        request.name or "Solo Whist tournament",
        packages,
        boards,
        conditions.hiding(private),
        request.machines(),
    )
