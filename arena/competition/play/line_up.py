"""Who plays in the next provisional round: the entries that need boards, and a few opponents for them."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from arena.competition.play.regulations import Regulations
from arena.records.store import Store
from arena.records.store.summaries import boards_towards_enough
from arena.records.store.teams import Teams

# A round has at least a table's worth of teams, so that a rating is not earned among the house bots alone.
_FEWEST_TEAMS = 4


class LineUp(NamedTuple):
    in_need: list[int]
    opponents: list[int]


def line_up(store: Store) -> LineUp:
    """It is empty when nobody needs boards. Those that have played least are the opponents."""
    entries = Teams(store).entries()
    in_need = entries_in_need(store, entries)
    if not in_need:
        return LineUp(in_need=[], opponents=[])
    others = list(set(entries) - set(in_need))
    secrets.SystemRandom().shuffle(others)
    boards = boards_towards_enough(store, others)
    others.sort(key=boards.__getitem__)
    return LineUp(in_need, others[: max(0, _FEWEST_TEAMS - len(in_need))])


def entries_in_need(store: Store, entries: Sequence[int]) -> list[int]:
    enough = Regulations.of(store).enough
    if not enough:
        return list(entries)
    boards = boards_towards_enough(store, entries)
    return [entry for entry in entries if boards[entry] < enough]
