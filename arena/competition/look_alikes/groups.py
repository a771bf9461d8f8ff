"""Gathers leads into groups, so that ten teams with one starter make one line, and not ninety."""

from typing import NamedTuple

from arena.competition.look_alikes.leads import Lead, bot_words, strength
from arena.records.store import Entrant
from arena.records.wording import listed

_Bot = Entrant | str


class Group(NamedTuple):
    """Bots that a chain of leads joins. The leads have one source, and there is one for each pair."""

    leads: list[Lead]

    @property
    def source(self) -> str:
        return self.leads[0].source

    @property
    def bots(self) -> list[_Bot]:
        """The teams' versions, and then the known bots."""
        bots = {bot for lead in self.leads for bot in (lead.entrant, lead.other)}
        versions = [bot for bot in bots if isinstance(bot, Entrant)]
        known = [bot for bot in bots if isinstance(bot, str)]
        return [*sorted(versions, key=lambda bot: (bot.name, bot.version)), *sorted(known)]

    @property
    def names(self) -> set[str]:
        return {name for lead in self.leads for name in (lead.entrant.name, lead.other_name)}

    @property
    def sentence(self) -> str:
        if len(self.leads) == 1:
            return self.leads[0].sentence
        bots = listed([bot_words(bot) for bot in self.bots])
        if self.source == "files":
            return f"{bots} have identical files."
        least = min(100 * lead.agreed // lead.choices for lead in self.leads)
        where = "the probe" if self.source == "probe" else "the final"
        return (
            f"{bots} play alike: each agrees with another of them in at least {least}% of choices in {where}."
        )


def in_groups(leads: list[Lead]) -> list[Group]:
    """Identical files come first."""
    by_pair: dict[frozenset[_Bot], Lead] = {}
    for lead in sorted(leads, key=strength, reverse=True):
        by_pair.setdefault(frozenset((lead.entrant, lead.other)), lead)
    groups = []
    for source in ("files", "probe", "final"):
        found = _joined([lead for lead in by_pair.values() if lead.source == source])
        groups += sorted(found, key=lambda group: bot_words(group.bots[0]))
    return groups


def _joined(leads: list[Lead]) -> list[Group]:
    circle_of: dict[_Bot, set[_Bot]] = {}  # bots that are joined share one set
    for lead in leads:
        circle = circle_of.setdefault(lead.entrant, {lead.entrant})
        other_circle = circle_of.setdefault(lead.other, {lead.other})
        if circle is not other_circle:
            circle.update(other_circle)
            circle_of.update(dict.fromkeys(other_circle, circle))
    groups: dict[int, Group] = {}
    for lead in leads:
        groups.setdefault(id(circle_of[lead.entrant]), Group([])).leads.append(lead)
    return list(groups.values())
