"""What the organiser asks of workers, and what comes back. All of it can be pickled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeAlias

from arena.bots.packaging.package import Package
from arena.check.report import Step
from arena.processes import Lost
from arena.records.store.rows import BlockRows
from arena.referee.conditions import PlayConditions
from arena.rules import Deal, Move, View


@dataclass(frozen=True, eq=False)
class StartupCheck:
    """Build a bot, and see it say hello."""

    package: Package
    conditions: PlayConditions
    is_opening: bool = True  # if not, it has played already, and so a failed start is no problem here


@dataclass(frozen=True, eq=False)
class Examination:
    """Put a bot through the conformance check."""

    package: Package
    conditions: PlayConditions


@dataclass(frozen=True, eq=False)
class Interview:
    """Ask a bot what it would choose in these positions. What it prints or notes is thrown away."""

    package: Package
    conditions: PlayConditions
    views: Sequence[View]
    games: Sequence[int] = ()  # the game of each view, if some share one


@dataclass(frozen=True, eq=False)
class Block:
    """Play as many of these boards as make a block of a sensible length, from the first onwards."""

    boards: Sequence[int]
    arms: Sequence[Sequence[tuple[int, ...]]]  # for each board and arm, the entrants by chair
    packages: Mapping[int, Package]
    conditions: PlayConditions
    secret: str = field(repr=False)
    deals: Sequence[Deal] = ()  # none if the secret deals them
    memory: int | None = None  # the most that its bots may use together
    only_leg: int | None = None  # a trial plays just this leg, on all the boards, and is `Scored`
    first_arm: int = 0  # the number under which the first of `arms` is stored


class Checked(NamedTuple):
    problem: str | None
    lacks_tool: bool = False  # the machine does, and another might not
    memory: int = 0  # that it had at its hello


class Examined(NamedTuple):
    steps: list[Step]
    decision_seconds: float  # of CPU time


class Answered(NamedTuple):
    moves: list[Move | None]
    decision_seconds: float  # of CPU time
    problem: str = ""  # with the first view that got no move


class Played(NamedTuple):
    rows: BlockRows
    logs: dict[int, str]  # by entrant


class CompanionFault(NamedTuple):
    game: int  # the board's place in the block
    entrant: int
    detail: str


class Scored(NamedTuple):
    """How the first chair did in a trial, and whether the others played properly."""

    pence: list[int]  # on each board, with any penalty
    faults: dict[int, str]  # what went wrong, by the board's place in the block
    companion_faults: list[CompanionFault]


class Oversized(NamedTuple):
    """The block's bots needed more memory together than it was given, so it was dropped."""

    memory: dict[int, int]  # the most that one process had, by entrant


class Refused(NamedTuple):
    """The job cannot be done here, and trying again would not help."""

    reason: str
    bot: str | None = None  # the content hash of the one bot that cannot play, if the others could


Job: TypeAlias = StartupCheck | Examination | Interview | Block
Outcome: TypeAlias = Checked | Examined | Answered | Played | Scored | Oversized | Lost | Refused
# Is told how many boards' worth of a block has been played.
Progress: TypeAlias = Callable[[float], None]


class Pool(Protocol):
    """Somewhere that jobs are done: this machine's cores, or a cluster."""

    footprints: dict[str, int]  # the memory that one process of a bot has been seen to use, by content hash

    @property
    def size(self) -> int:
        """How many jobs it can do at once."""

    @property
    def memory_for_bots(self) -> int | None:
        """The most that all its bots may use at once, in bytes, if the machine has set a limit."""

    @property
    def running(self) -> Mapping[Job, float]:
        """The jobs in hand, and the progress of each."""

    def submit(self, job: Job) -> None: ...

    def cancel(self, job: Job) -> None:
        """Stops a job in hand. It has no outcome."""

    def collect(self, seconds: float) -> list[tuple[Job, Outcome]]:
        """The jobs that have ended, after waiting up to this long for news."""
