"""A tournament as the organiser asks for it, in arguments or in a TOML file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field

from arena.bots.limits import Limits
from arena.bots.packaging.locate import locate, locate_all
from arena.bots.packaging.package import Package
from arena.bots.packaging.parameters import with_params
from arena.errors import ArenaError
from arena.inputs.text import printable
from arena.inputs.toml import Strict, TomlFile
from arena.records.formats.pbn import read_pbn
from arena.records.store import RunKind
from arena.records.wording import counted
from arena.referee.conditions import PlayConditions, SandboxMode
from arena.referee.pace import DEFAULT_IN_FLIGHT
from arena.rules import Deal
from arena.rules.house import HouseRules, parse_rules
from arena.tournament.company import find_companions
from arena.tournament.disqualification import as_house_bot
from arena.tournament.settings import Settings
from arena.tournament.stages import FEWEST_EACH, boards_for_each
from arena.workers.pools import Machines

DEFAULT_BOARDS = 1_000
MAX_ENTRANTS = 200
MAX_BOARDS = 100_000_000
MAX_WORKERS = 1_024
MAX_IN_FLIGHT = 16_384


class RunOptions(Strict):
    """The keys of a tournament file, which are also the options of `arena run`."""

    name: str | None = Field(default=None, description="a string")
    bots: list[str] = Field(default=[], description='a list such as ["steady", "mine=./my-bot"]')
    field: list[str] = Field(default=[], description='a list such as ["steady", "bold", "novice"]')
    first_board: int | None = Field(default=None, description="a whole number")
    boards: int | None = Field(default=None, description="a whole number")
    deals: str | None = Field(default=None, description="the path of a PBN file")
    settle: int | None = Field(default=None, description="a whole number")
    fill: str | None = Field(default=None, description='a bot such as "steady"')
    seed: str | int | None = Field(default=None, description="a string")
    workers: int | None = Field(default=None, description="a whole number")
    scheduler: str | None = Field(default=None, description="the address of a Dask scheduler")
    in_flight: int | None = Field(default=None, description="a whole number")
    sandbox: SandboxMode | None = Field(default=None, description='"auto", "on" or "off"')
    build_network: bool | None = Field(default=None, description="true or false")
    rules: dict[str, Any] = Field(default={}, description="a table of house rules")
    limits: dict[str, Any] = Field(default={}, description="a table of limits")
    params: dict[str, dict[str, Any]] = Field(
        default={}, description="a table for each bot, like [params.mine]"
    )

    @classmethod
    def advice_on(cls, unknown_key: str) -> str:
        for table, keys in (("rules", HouseRules._fields), ("limits", asdict(Limits()))):
            if unknown_key in keys:
                return f"Put it under [{table}]."
        return super().advice_on(unknown_key)

    def conditions(self) -> PlayConditions:
        _check(self, _blame_option)
        return PlayConditions(
            parse_rules(self.rules),
            Limits().changed(self.limits),
            self.in_flight or DEFAULT_IN_FLIGHT,
            self.sandbox or "auto",
            self.build_network is not False,
        )

    def machines(self) -> Machines:
        return Machines(self.workers, self.scheduler)

    def overridden_by(self, other: "RunOptions") -> "RunOptions":
        given = other.model_dump(exclude_defaults=True)
        tables = {"rules": self.rules | other.rules, "limits": self.limits | other.limits}
        tables["params"] = {
            name: self.params.get(name, {}) | other.params.get(name, {})
            for name in self.params | other.params
        }
        return self.model_copy(update=given | tables)


@dataclass(frozen=True)
class Boards:
    """The boards of a round. They are dealt from a secret, unless a file gives them."""

    count: int
    seed: str | None = field(default=None, repr=False)
    file: Path | None = None
    deals: Sequence[Deal] = ()
    warnings: Sequence[str] = ()  # about the file
    first: int | None = None  # its number, unless it follows on from the last


@dataclass(frozen=True)
class Plan:
    """A run that is ready to begin: its options are checked, and its bots and deals are found."""

    name: str
    packages: Sequence[Package]
    boards: Boards
    settings: Settings
    machines: Machines
    kind: RunKind = RunKind.TOURNAMENT
    filler: Package | None = None  # the house bot that takes the spare chairs
    places: int = 0  # to settle by staged play
    companions: Sequence[Package] = ()


Blame = Callable[[Sequence[str], str], ArenaError]
_COUNT_LIMITS = {
    "boards": MAX_BOARDS,
    "first_board": MAX_BOARDS,
    "workers": MAX_WORKERS,
    "in_flight": MAX_IN_FLIGHT,
}


def _blame_option(keys: Sequence[str], problem: str) -> ArenaError:
    return ArenaError(problem)


def check_count(what: str, count: int | None, blame: Blame = _blame_option) -> None:
    if count is not None and not 1 <= count <= _COUNT_LIMITS[what]:
        raise blame(
            [what], f"{what.replace('_', '-')} must be from 1 to {_COUNT_LIMITS[what]:,}, not {count}."
        )


def _check(options: RunOptions, blame: Blame) -> None:
    for what in _COUNT_LIMITS:
        check_count(what, getattr(options, what), blame)
    if options.seed == "":
        raise blame(["seed"], "the seed is empty. Leave it out to have a random secret.")
    for key in ("seed", "name"):
        text = str(getattr(options, key))
        if printable(text) != text:
            raise blame([key], f"the {key} must be plain text, not '{printable(text)}'.")
    readers: Mapping[str, Callable[[Mapping[str, object]], object]] = {
        "rules": parse_rules,
        "limits": Limits().changed,
    }
    for table, read in readers.items():
        for key, value in getattr(options, table).items():
            if key in RunOptions.model_fields and blame is not _blame_option:
                raise blame([table, key], f"it belongs at the top of the file, above [{table}].")
            try:
                read({key: value})
            except ValueError as error:
                raise blame([table, key], str(error)) from None


def check_settle(
    places: int, entrants: int, fewest: int, boards: Boards, blame: Blame = _blame_option
) -> None:
    """`fewest` is the number of boards that a first stage takes."""
    if not 1 <= places <= entrants:
        raise blame(
            ["settle"],
            f"{counted(entrants, 'bot')} {'has' if entrants == 1 else 'have'} no place {places} to settle. "
            f"Give --settle from 1 to {entrants}.",
        )
    if boards.count < fewest:
        more = "Give a file with more deals" if boards.file else f"Give --boards {10 * fewest} or so"
        raise blame(
            ["boards"],
            f"a first stage for {entrants} bots takes {fewest:,} boards, and there are {boards.count:,}. "
            f"{more}, or leave out --settle.",
        )


def boards_for(options: RunOptions, base: Path, played: Iterable[tuple[int, Deal]] = ()) -> Boards:
    _check(options, _blame_option)
    seed = None if options.seed is None else str(options.seed)
    if options.deals is None:
        return Boards(options.boards or DEFAULT_BOARDS, seed, first=options.first_board)
    file = base / options.deals
    warnings: list[str] = []
    deals = read_pbn(file, played, warnings.append)
    if (options.boards or 0) > len(deals):
        raise ArenaError(f"{file} has only {len(deals):,} deals, not {options.boards:,}. Leave out --boards.")
    return Boards(
        options.boards or len(deals), seed, file, deals[: options.boards], warnings, options.first_board
    )


def _check_kind(options: RunOptions, blame: Blame) -> None:
    """Companions make it a gauntlet."""
    kind, fewest = ("gauntlet", 1) if options.field else ("tournament", 2)
    if not fewest <= len(options.bots) <= MAX_ENTRANTS:
        advice = ""
        if len(options.bots) == 1:
            advice = " To rate one bot, give it companions: --field steady bold novice"
        raise blame(
            ["bots"], f"a {kind} takes {fewest} to {MAX_ENTRANTS} bots, not {len(options.bots)}.{advice}"
        )
    if options.field and options.fill is not None:
        raise blame(
            ["fill"], "a gauntlet has no spare chairs. Leave out --fill, or name that bot after --field."
        )
    if options.first_board is not None and not options.field:
        raise blame(["first_board"], "--first-board is for a gauntlet. Name its companions after --field.")


@contextmanager
def _blaming(key: str, blame: Blame) -> Iterator[None]:
    try:
        yield
    except ArenaError as error:
        raise blame([key], str(error)) from None


def make_plan(typed: RunOptions, path: Path | None = None) -> Plan:
    """Checks the options, which override those of the file if there is one, and finds the bots."""
    options = typed
    blame: Blame = _blame_option
    if path is not None:
        file = TomlFile(path)
        written = file.read(RunOptions)
        blame = file.error
        _check(written, blame)
        options = written.overridden_by(typed)

    def base(is_typed: object) -> Path:
        """A path in the file is relative to the file."""
        return Path() if is_typed or path is None else path.parent

    conditions = options.conditions()
    _check_kind(options, blame)
    with _blaming("bots", blame):
        entrants = locate_all(options.bots, base(typed.bots))
    names = [package.name for package in entrants]
    with _blaming("field", _blame_option if typed.field else blame):
        helpers = find_companions(options.field, names, base(typed.field))
    if options.fill is not None:
        with _blaming("fill", blame):
            helpers = [locate(options.fill, base(typed.fill))]
    with _blaming("params", _blame_option if typed.params else blame):
        packages = with_params([*entrants, *helpers], options.params)
    entrants, helpers = packages[: len(entrants)], packages[len(entrants) :]

    boards = boards_for(options, base(typed.deals))
    if options.settle is not None:
        fewest = FEWEST_EACH if options.field else boards_for_each(FEWEST_EACH, len(entrants))
        check_settle(options.settle, len(entrants), fewest, boards, blame)
    private = [path, boards.file, *(package.origin for package in packages)]
    kind = RunKind.GAUNTLET if options.field else RunKind.TOURNAMENT
    return Plan(
        options.name or f"Solo Whist {kind}",
        entrants,
        boards,
        Settings(conditions=conditions.hiding(private)),
        options.machines(),
        kind,
        filler=None if options.fill is None else as_house_bot(helpers[0], names),
        places=options.settle or 0,
        companions=helpers if options.field else (),
    )
