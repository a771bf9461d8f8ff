"""Where each bot's pence come from and go."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, is_dataclass, replace
from typing import Any, Self

from arena.analysis.choices import Choice, ChoiceTally
from arena.analysis.game_arrays import GameArrays, game_arrays
from arena.analysis.integrity.later_legs import LaterLegs
from arena.analysis.integrity.leads import LeadFinder
from arena.analysis.integrity.synergy import Synergy
from arena.analysis.metrics import MetricSummary, metrics_by_bot
from arena.analysis.ratings.sittings import Floats
from arena.analysis.tallies import RunningTallies, Tallies
from arena.records.store import Store
from arena.records.store.games import ALL_BOARDS
from arena.records.store.summaries import fault_totals, total_usage
from arena.records.usage import BotUsage
from arena.rules import SEATS, Call, Contract, Role

PLACES = ("eldest", "second", "third", "dealer")


@dataclass(frozen=True, slots=True)
class Results:
    games: int
    won: int
    pence: int

    @property
    def success(self) -> float | None:
        return self.won / self.games if self.games else None

    @property
    def mean(self) -> float | None:
        return self.pence / self.games if self.games else None


@dataclass(frozen=True)
class Passes:
    """Hands that a bot passed and a rival called, and how many more pence the rival made with them."""

    hands: float
    cost: float


@dataclass(frozen=True)
class Thinking:
    """The time and memory that a bot used. Time is known for a request, which is a batch of decisions."""

    starts: int
    startup_seconds: float
    requests: int
    decisions: int
    cpu_seconds: float
    wall_seconds: float
    slowest_request_seconds: float
    peak_memory: int


@dataclass(frozen=True)
class BotStats:
    """One bot's figures. `hands` counts each seat that it held, so two copies in one game count twice."""

    name: str
    hands: int
    calls: dict[str, int]
    roles: dict[str, Results]
    contracts: dict[str, dict[str, Results]]  # by contract, then role
    seats: dict[str, Results]
    places: dict[str, Results]
    passes: dict[str, Passes]  # by the rival's call
    choices: list[Choice]
    thinking: Thinking
    faults: dict[str, int]
    penalties: int
    # Only `stats_of` fills these in, so a public page never has them.
    share_of_time: float | None = None  # of `decision_seconds`
    metrics: list[MetricSummary] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return dict(_plain(self))


@dataclass(frozen=True)
class Stats:
    boards: int
    bots: list[BotStats]
    field: BotStats
    synergy: Synergy
    later_legs: LaterLegs

    def about(self, name: str) -> Self:
        """Keeps one bot, and the leads that name it."""
        leads = [lead for lead in self.synergy.leads if name in lead.bots]
        soft = [lead for lead in self.synergy.soft_defences if name in (lead.defender, lead.caller)]
        bots = [bot for bot in self.bots if bot.name == name]
        synergy = replace(self.synergy, leads=leads, soft_defences=soft)
        later_legs = replace(
            self.later_legs, leads=[lead for lead in self.later_legs.leads if lead.bot == name]
        )
        return replace(self, bots=bots, synergy=synergy, later_legs=later_legs)

    def as_json(self) -> dict[str, Any]:
        return {name: _plain(value) for name, value in vars(self).items()}


def _plain(value: Any) -> Any:
    if isinstance(value, Results):
        return {
            "games": value.games,
            "won": value.won,
            "pence": value.pence,
            "success": value.success,
            "mean": value.mean,
        }
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if is_dataclass(value):
        value = vars(value)
    return {key: _plain(item) for key, item in value.items()} if isinstance(value, dict) else value


class StatsBook:
    """The sums over a store's games. It writes out a bot's figures only when asked, as there may be many."""

    def __init__(
        self,
        store: Store,
        also_tell: Sequence[Callable[[GameArrays], None]] = (),
        running: RunningTallies | None = None,
    ) -> None:
        """With `running`, it reads only the games that are new to that, and tells nobody of them."""
        self.names = store.names()
        self.boards = store.boards_played()
        size = max(self.names, default=0) + 1
        if running:
            self._tallies = running.up_to_date(store, size)
        else:
            self._tallies = Tallies(size)
            for games in game_arrays(store):
                self._tallies.add(games)
                for tell in also_tell:
                    tell(games)
        self._usage = {entrant: total_usage(store, entrant) for entrant in self.names}
        self._faults = defaultdict(list)
        for entrant, kind, count, pence in fault_totals(store):
            self._faults[entrant].append((kind, count, pence))
        self.field = self._figures("the field", list(self.names), total_usage(store))

    def bot(self, entrant: int) -> BotStats:
        return self._figures(self.names[entrant], [entrant], self._usage[entrant])

    def _figures(self, name: str, ids: list[int], used: BotUsage) -> BotStats:
        tallies = self._tallies
        calls, contracts, seats, places, passes = (
            tally.sums[ids].sum(axis=0)
            for tally in (tallies.calls, tallies.contracts, tallies.seats, tallies.places, tallies.passes)
        )
        faults = [found for entrant in ids for found in self._faults.get(entrant, ())]
        kinds: Counter[str] = Counter()
        for kind, count, _ in faults:
            kinds[kind] += count
        by_contract = {str(contract): _results(Role, contracts[contract]) for contract in Contract}
        return BotStats(
            name,
            int(seats[:, 0].sum()),
            {str(call): int(calls[call, 0]) for call in Call},
            _results(Role, contracts.sum(axis=0)),
            {contract: roles for contract, roles in by_contract.items() if roles},
            _results(SEATS, seats),
            _results(PLACES, places),
            {str(call): Passes(*passes[call].round(3).tolist()) for call in Call if passes[call, 0]},
            [],
            Thinking(**{name: getattr(used, name) for name in Thinking.__annotations__}),
            dict(kinds),
            sum(pence for _, _, pence in faults),
        )


def stats_of(store: Store, decision_seconds: float) -> Stats:
    finder = LeadFinder(store, ALL_BOARDS)
    choices = ChoiceTally(max(store.names(), default=0) + 1)
    book = StatsBook(store, [finder.add, choices.add])
    metrics = metrics_by_bot(store)
    bots = []
    for entrant, name in book.names.items():
        bot = book.bot(entrant)
        allowed = bot.thinking.decisions * decision_seconds
        share = bot.thinking.cpu_seconds / allowed if allowed else None
        own_choices = choices.of(entrant, book.names)
        bots.append(replace(bot, choices=own_choices, share_of_time=share, metrics=metrics[name]))
    synergy, later_legs = finder.findings()
    return Stats(book.boards, bots, book.field, synergy, later_legs)


def _results(labels: Iterable[object], sums: Floats) -> dict[str, Results]:
    return {str(label): Results(*map(int, row)) for label, row in zip(labels, sums, strict=True) if row[0]}
