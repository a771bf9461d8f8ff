"""Who is still playing: disqualification, and the house bot that takes the empty seats."""

from dataclasses import replace

from arena.bots.limits import Limits
from arena.bots.packaging.locate import locate
from arena.bots.packaging.package import Package
from arena.records.store import Entrant, Store
from arena.records.store.summaries import total_usage
from arena.tournament.folder import enter, package_of

HOUSE_BOT = "steady"


class Disqualifications:
    """Judges entrants by their stored conduct, and says who plays in the seats of each."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store = store
        self._limits = limits
        self._packages: dict[int, Package] = {}
        self.by_id = store.entrants()

    def package(self, entrant: int) -> Package:
        if entrant not in self._packages:
            self._packages[entrant] = package_of(self._store, self.by_id[entrant])
        return self._packages[entrant]

    def playing_for(self, entrant: int) -> int:
        """The entrant itself, or the house bot if it has been disqualified."""
        if not self.by_id[entrant].disqualified:
            return entrant
        if not any(known.is_substitute for known in self.by_id.values()):
            name = f"(house {HOUSE_BOT})"
            while any(known.name == name for known in self.by_id.values()):
                name += "'"
            enter(self._store, replace(locate(HOUSE_BOT), name=name), is_substitute=True)
            self.by_id = self._store.entrants()
        return next(known.id for known in self.by_id.values() if known.is_substitute)

    def judge(self, entrant: int) -> Entrant | None:
        """Disqualifies an entrant whose stored conduct now calls for it, and returns it if so."""
        if self.by_id[entrant].disqualified or self.by_id[entrant].is_substitute:
            return None
        used = total_usage(self._store, entrant)
        games, spoiled, incidents = used.games, used.spoiled_games, used.incidents
        limits = self._limits
        if incidents < limits.disqualify_incidents or 100 * spoiled <= limits.disqualify_percent * games:
            return None
        self._store.disqualify(
            entrant, f"{incidents:,} incidents spoiled {spoiled:,} of its first {games:,} games"
        )
        self.by_id = self._store.entrants()
        return self.by_id[entrant]
