"""All the tests of fair play, made in one pass over the games."""

from arena.analysis.game_arrays import GameArrays
from arena.analysis.integrity.later_legs import LaterLegs, LegTally
from arena.analysis.integrity.pair_tallies import PairTallies
from arena.analysis.integrity.synergy import Synergy, find_synergy
from arena.analysis.ratings.sittings import load_sittings
from arena.records.store import Store


class LeadFinder:
    """Give `add` every game of these boards, and then ask for the findings."""

    def __init__(self, store: Store, boards: range) -> None:
        self._names, self._unit = store.names(), store.rules.unit
        self._pairs = PairTallies(load_sittings(store, boards), self._names)
        self._legs = LegTally(max(self._names, default=0) + 1)

    def add(self, games: GameArrays) -> None:
        self._pairs.add(games)
        self._legs.add(games)

    def findings(self) -> tuple[Synergy, LaterLegs]:
        return find_synergy(self._pairs, self._unit), self._legs.judge(self._names, self._unit)
