"""Where each bot's pence come from and go."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arena.analysis.game_arrays import game_arrays
from arena.analysis.sittings import Floats, load_sittings
from arena.analysis.synergy import Synergy, find_synergy
from arena.analysis.tallies import Tallies
from arena.records.store import Store
from arena.rules import SEATS, Call, Contract, Role

PLACES = ("eldest", "second", "third", "dealer")


@dataclass(frozen=True)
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
    """Time is known for a request, which is a batch of decisions."""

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
    """`hands` counts each seat that the bot held, so two copies in one game count twice."""

    name: str
    hands: int
    calls: dict[str, int]
    roles: dict[str, Results]
    contracts: dict[str, dict[str, Results]]  # by contract, then role
    seats: dict[str, Results]
    places: dict[str, Results]
    passes: dict[str, Passes]  # by the rival's call
    thinking: Thinking
    faults: dict[str, int]
    penalties: int


@dataclass(frozen=True)
class Stats:
    boards: int
    bots: list[BotStats]
    field: BotStats
    synergy: Synergy


def stats_of(store: Store) -> Stats:
    names = store.names()
    tallies = Tallies(max(names, default=0) + 1)
    for games in game_arrays(store):
        tallies.add(games)
    return Stats(
        store.boards_played(),
        [_bot_stats(store, tallies, name, [entrant]) for entrant, name in names.items()],
        _bot_stats(store, tallies, "the field", list(names)),
        find_synergy(load_sittings(store), tallies.partnerships.sums, names, store.rules.unit),
    )


def _bot_stats(store: Store, tallies: Tallies, name: str, ids: Sequence[int]) -> BotStats:
    calls, contracts, seats, places, passes = (
        tally.sums[list(ids)].sum(axis=0)
        for tally in (tallies.calls, tallies.contracts, tallies.seats, tallies.places, tallies.passes)
    )
    theirs = f"entrant IN ({', '.join(map(str, ids))})"
    thinking = store.db.execute(
        "SELECT sum(starts), sum(startup_seconds), sum(requests), sum(decisions), sum(cpu_seconds),"
        f" sum(wall_seconds), max(slowest_request_seconds), max(peak_memory) FROM effort WHERE {theirs}"
    ).fetchone()
    faults = store.db.execute(
        f"SELECT kind, count(*), sum(penalty) FROM fault WHERE {theirs} GROUP BY kind"
    ).fetchall()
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
        Thinking(*(value or 0 for value in thinking)),
        {kind: count for kind, count, _ in faults},
        sum(pence for _, _, pence in faults),
    )


def _results(labels: Iterable[object], sums: Floats) -> dict[str, Results]:
    return {str(label): Results(*map(int, row)) for label, row in zip(labels, sums, strict=True) if row[0]}
