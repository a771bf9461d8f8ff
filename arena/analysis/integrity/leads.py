"""All the tests of fair play, made in one pass over the games."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arena.analysis.game_arrays import GameArrays, game_arrays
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
        rounds = [r for r in store.rounds() if r.first_board < boards.stop and r.last_board >= boards.start]
        gauntlets = [round_ for round_ in rounds if round_.companions]
        self._entrants_meet = not rounds or len(gauntlets) < len(rounds)
        # A companion plays each board many times, which these tests do not allow for.
        self._companions = {self._names[id_] for round_ in gauntlets for id_ in round_.companions}
        self._gauntlet_boards = [board for round_ in gauntlets for board in round_.boards]
        sittings = load_sittings(store, boards)
        self._pairs = PairTallies(sittings[~np.isin(sittings.board, self._gauntlet_boards)], self._names)
        self._legs = LegTally(max(self._names, default=0) + 1)

    def add(self, games: GameArrays) -> None:
        self._pairs.add(games.of_sittings(~np.isin(games.boards, self._gauntlet_boards)))
        self._legs.add(games)

    def findings(self) -> tuple[Synergy, LaterLegs]:
        later_legs = self._legs.judge(self._names, self._unit)
        leads = [lead for lead in later_legs.leads if lead.bot not in self._companions]
        synergy = Synergy(tests=0, kinds_tested=[], leads=[], entrants_meet=False)
        if self._entrants_meet:
            synergy = find_synergy(self._pairs, self._unit)
        return synergy, replace(later_legs, leads=leads)


class Suspicion(NamedTuple):
    """A lead of any kind, in words."""

    bots: tuple[str, ...]
    sentence: str


def findings_in(store: Store, boards: range) -> tuple[Synergy, LaterLegs]:
    finder = LeadFinder(store, boards)
    for games in game_arrays(store, boards):
        finder.add(games)
    return finder.findings()


def suspicions_in(store: Store, boards: range) -> list[Suspicion]:
    synergy, later_legs = findings_in(store, boards)
    return _of_pairs(synergy) + _of_legs(later_legs)


def synergy_sentences(synergy: Synergy) -> list[str]:
    if not synergy.entrants_meet:
        return ["No pair is tested, since a gauntlet's entrants never meet."]
    if not synergy.tests:
        return ["Too little evidence to test any pair."]
    found = [suspicion.sentence for suspicion in _of_pairs(synergy)]
    found.append(_outcome(bool(found), synergy.tests))
    if "at_expense" not in synergy.kinds_tested and synergy.leads:
        found.append("Among four bots, a pair that gains as partners cannot be told from the other two.")
    return found


def leg_sentences(later_legs: LaterLegs) -> list[str]:
    if not later_legs.tests:
        return ["Too little evidence to test any bot."]
    found = [suspicion.sentence for suspicion in _of_legs(later_legs)]
    return [*found, _outcome(bool(found), later_legs.tests)]


def _of_pairs(synergy: Synergy) -> list[Suspicion]:
    found = []
    for soft in synergy.soft_defences:
        claim = f"{soft.defender} defends softly against {soft.caller}"
        size = f"{soft.tricks:.2f} fewer tricks a game ({soft.low:.2f} to {soft.high:.2f})"
        found.append(Suspicion((soft.defender, soft.caller), f"{claim}: {size}."))
    for lead in synergy.leads:
        one, other = lead.bots
        claim = {
            "at_one_table": f"{one} and {other} each gain when they share a table",
            "at_expense": f"{one} gains at the expense of {other}",
            "as_partners": f"{one} and {other} each gain as partners",
        }[lead.kind]
        size = f"{pence(lead.pence)} pence a game ({interval(lead.low, lead.high)})"
        found.append(Suspicion(lead.bots, f"{claim}: {size}."))
    return found


def _of_legs(later_legs: LaterLegs) -> list[Suspicion]:
    found = []
    for lead in later_legs.leads:
        claim = f"{lead.bot} does better in a board's later legs than in its first"
        size = f"{pence(lead.pence)} pence a game ({interval(lead.low, lead.high)})"
        found.append(Suspicion((lead.bot,), f"{claim}: {size}. It may be hearing about the cards."))
    return found


def _outcome(has_leads: bool, tests: int) -> str:
    outcome = "These are leads, not verdicts: read the games" if has_leads else "Nothing unusual"
    return f"{outcome}. This allows for the {counted(tests, 'test')} made."
