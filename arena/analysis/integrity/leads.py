"""All the tests of fair play, made in one pass over the games."""

from arena.analysis.game_arrays import GameArrays
from arena.analysis.integrity.later_legs import LaterLegs, LegTally
from arena.analysis.integrity.pair_tallies import PairTallies
from arena.analysis.integrity.synergy import Synergy, find_synergy
from arena.analysis.ratings.sittings import load_sittings
from arena.records.store import Store
from arena.records.wording import counted, interval, pence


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


def synergy_sentences(synergy: Synergy) -> list[str]:
    if not synergy.entrants_meet:
        return ["No pair is tested, since a gauntlet's entrants never meet."]
    if not synergy.tests:
        return ["Too little evidence to test any pair."]
    found = [
        f"{soft.defender} defends softly against {soft.caller}: {soft.tricks:.2f} fewer tricks a game"
        f" ({soft.low:.2f} to {soft.high:.2f})."
        for soft in synergy.soft_defences
    ]
    for lead in synergy.leads:
        one, other = lead.bots
        claim = {
            "at_one_table": f"{one} and {other} each gain when they share a table",
            "at_expense": f"{one} gains at the expense of {other}",
            "as_partners": f"{one} and {other} each gain as partners",
        }[lead.kind]
        found.append(f"{claim}: {pence(lead.pence)} pence a game ({interval(lead.low, lead.high)}).")
    found.append(_outcome(bool(found), synergy.tests))
    if "at_expense" not in synergy.kinds_tested and synergy.leads:
        found.append("Among four bots, a pair that gains as partners cannot be told from the other two.")
    return found


def leg_sentences(later_legs: LaterLegs) -> list[str]:
    if not later_legs.tests:
        return ["Too little evidence to test any bot."]
    found = [
        f"{lead.bot} does better in a board's later legs than in its first: {pence(lead.pence)} pence a game "
        f"({interval(lead.low, lead.high)}). It may be hearing about the cards."
        for lead in later_legs.leads
    ]
    return [*found, _outcome(bool(found), later_legs.tests)]


def _outcome(has_leads: bool, tests: int) -> str:
    outcome = "These are leads, not verdicts: read the games" if has_leads else "Nothing unusual"
    return f"{outcome}. This allows for the {counted(tests, 'test')} made."
