"""Compares what bots chose, and says which play alike. `docs/teaching.md` gives the method."""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from arena.bots.packaging.locate import SAMPLE_BOTS
from arena.competition.look_alikes.position_sets import FIRST_CALL, NO_CHOICE, final_name, probe_name
from arena.competition.play.phases import current_final
from arena.records.store import Entrant, Store
from arena.records.store.probes import probes_of
from arena.records.store.tables import Probe
from arena.records.store.teams import Teams

STARTER = "starter"
KNOWN_BOTS = (*SAMPLE_BOTS, STARTER)
# Simple bots with the same ideas agree in up to 88 choices of 100. No stranger comes so near the champion.
ALIKE = 0.93
LIKE_THE_CHAMPION = 0.82
# Most calls are passes, on which strangers agree. So half of the choices, and this many, must be cards.
_FEWEST_CARDS = 40


class Lead(NamedTuple):
    entrant: Entrant
    other: Entrant | str  # another team's version, or one of `KNOWN_BOTS`
    source: str  # files, probe or final
    agreed: int = 0
    choices: int = 0

    @property
    def other_name(self) -> str:
        return self.other if isinstance(self.other, str) else self.other.name

    @property
    def sentence(self) -> str:
        own, whom = bot_words(self.entrant), bot_words(self.other)
        if self.source == "files":
            return f"{own} has files identical to those of {whom}."
        where = "of the probe" if self.source == "probe" else "that it made in the final"
        return f"{own} plays like {whom}: they agree in {self.agreed} of {self.choices} choices {where}."


def bot_words(bot: Entrant | str) -> str:
    if isinstance(bot, str):
        return "an untouched starter" if bot == STARTER else f"the sample bot {bot}"
    return f"{bot.name} v{bot.version}"


def probe_key(bot: Entrant | str) -> str:
    """What a bot's answers are stored under. Versions with the same files share them."""
    return bot if isinstance(bot, str) else bot.content_hash


def team_versions(store: Store) -> list[Entrant]:
    entrants = store.entrants()
    found = [entrants[version] for versions in Teams(store).versions().values() for version in versions]
    return [version for version in found if not version.is_erased]


def finalists(store: Store) -> dict[str, Entrant]:
    """The entries of a final that is over, by the name of the position set made of their choices."""
    final = current_final(store)
    if final is None or not final.last.is_revealed:
        return {}
    field = final.stages[0].entrants
    return {final_name(final.last.id, entry.id): entry for entry in team_versions(store) if entry.id in field}


def find_leads(store: Store, subjects: Collection[int] | None = None) -> list[Lead]:
    """For these versions or for all: the strongest lead towards each other team, and towards a known bot."""
    versions = team_versions(store)
    chosen = [version for version in versions if subjects is None or version.id in subjects]
    leads = []
    for version in chosen:
        for other in versions:
            if other.content_hash == version.content_hash and other.name != version.name:
                leads.append(Lead(version, other, "files"))
    leads += _alike(chosen, versions, probes_of(store, probe_name(store.rules)), "probe")
    for set_name, entry in finalists(store).items():
        if entry in chosen:
            leads += _alike([entry], versions, probes_of(store, set_name), "final")
    strongest: dict[tuple[int, str | None], Lead] = {}
    for lead in sorted(leads, key=strength, reverse=True):
        other_team = None if isinstance(lead.other, str) else lead.other.name
        strongest.setdefault((lead.entrant.id, other_team), lead)
    return sorted(strongest.values(), key=lambda lead: (lead.entrant.name, lead.entrant.version))


def strength(lead: Lead) -> float:
    """Identical files say more than any agreement."""
    return math.inf if lead.source == "files" else lead.agreed / lead.choices


def _alike(
    subjects: list[Entrant], versions: list[Entrant], probes: dict[str, Probe], source: str
) -> Iterator[Lead]:
    bots: list[Entrant | str] = [*versions, *KNOWN_BOTS]
    others = [bot for bot in bots if probe_key(bot) in probes]
    # A row for each of the others, and a column for each position.
    table = np.array([np.frombuffer(probes[probe_key(other)].choices, np.uint8) for other in others])
    marks = np.array([LIKE_THE_CHAMPION if other == "champion" else ALIKE for other in others])
    for subject in subjects:
        if subject.content_hash not in probes:
            continue
        own = np.frombuffer(probes[subject.content_hash].choices, np.uint8)
        both_chose = (table != NO_CHOICE) & (own != NO_CHOICE)
        # Each of these has a number for each of the others.
        choices = both_chose.sum(axis=1)
        agreed = (both_chose & (table == own)).sum(axis=1)
        cards = (both_chose & (own < FIRST_CALL)).sum(axis=1)
        is_enough = (cards >= _FEWEST_CARDS) & (2 * cards >= choices)
        for row in np.flatnonzero(is_enough & (agreed >= marks * choices)):
            other = others[row]
            if isinstance(other, str) or other.name != subject.name:
                yield Lead(subject, other, source, int(agreed[row]), int(choices[row]))
