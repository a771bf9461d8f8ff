"""Who is still playing: disqualification, absence, and the house bot that takes the empty seats."""

from collections.abc import Collection
from dataclasses import replace

from arena.bots.limits import Limits
from arena.bots.packaging.locate import locate
from arena.bots.packaging.package import Package
from arena.records.record import EntrantRole
from arena.records.store import Entrant, Store
from arena.records.store.summaries import conduct_of
from arena.records.store.tables import Absence
from arena.tournament.folder import enter, package_of
from arena.tournament.seating import Seating

HOUSE_BOT = "steady"


def as_house_bot(package: Package, taken: Collection[str]) -> Package:
    name = f"(house {package.name})"
    while name in taken:
        name += "'"
    return replace(package, name=name)


def substitute(store: Store) -> int:
    """The unranked house bot, which is entered when it is first needed."""
    entrants = store.entrants().values()
    for entrant in entrants:
        if entrant.is_substitute:
            return entrant.id
    return enter(
        store, as_house_bot(locate(HOUSE_BOT), [known.name for known in entrants]), EntrantRole.SUBSTITUTE
    )


class Disqualifications:
    """Judges entrants by their stored conduct, and says who plays in the seats of each."""

    def __init__(self, store: Store, seating: Seating, limits: Limits) -> None:
        self._store = store
        self._seating = seating
        self._round = seating.round
        self._absent = store.replaced_in(seating.round)
        self._limits = limits
        self._packages: dict[int, Package] = {}
        self.by_id = store.entrants()

    def package(self, entrant: int) -> Package:
        if entrant not in self._packages:
            self._packages[entrant] = package_of(self._store, self.by_id[entrant])
        return self._packages[entrant]

    def playing_for(self, entrant: int) -> int:
        """The entrant itself, or the house bot if it is disqualified or has left the round."""
        is_out = self.by_id[entrant].disqualified or entrant in self._absent
        if not is_out or not self._seating.has_substitutes:
            return entrant
        if not any(known.is_substitute for known in self.by_id.values()):
            substitute(self._store)
            self.by_id = self._store.entrants()
        return next(known.id for known in self.by_id.values() if known.is_substitute)

    def excuse(self, entrant: int, reason: str, disqualified: str | None = None) -> bool:
        """Takes an entrant out of the round, at no cost to it. Returns false if it was out already."""
        if entrant in self._absent:
            return False
        absence = Absence(self._round.id, entrant, reason, is_replaced=True, disqualified=disqualified)
        self._store.record_absence(absence)
        self._absent.add(entrant)
        return True

    def judge(self, entrant: int) -> Entrant | None:
        """Disqualifies an entrant whose stored conduct now calls for it, and returns it if so."""
        if self.by_id[entrant].disqualified or self.by_id[entrant].is_substitute:
            return None
        if entrant in self._seating.companions:
            return None
        games, spoiled, incidents = conduct_of(self._store, entrant)
        limits = self._limits
        if incidents < limits.disqualify_incidents or 100 * spoiled <= limits.disqualify_percent * games:
            return None
        reason = f"{incidents:,} incidents spoiled {spoiled:,} of its first {games:,} games"
        self._store.disqualify(entrant, reason)
        if self._round.stage or self._round.companions:  # a later stage must know when it left
            self.excuse(entrant, f"it was disqualified: {reason}.", disqualified=reason)
        self.by_id = self._store.entrants()
        return self.by_id[entrant]
