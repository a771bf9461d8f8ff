"""How many boards a final has, and how many places it is to settle."""

from typing import NamedTuple

from arena.competition.play.regulations import Regulations
from arena.tournament.stages import FEWEST_EACH, boards_for_each, first_stage_each


class Budget(NamedTuple):
    places: int
    first_stage: int  # boards
    boards: int


def budget_for(regulations: Regulations, teams: int, anchors: int) -> Budget:
    """With few teams it settles fewer places, and with few boards it plays level."""
    each, places = regulations.final_each, min(regulations.places, teams - 1)
    is_level = places < 1 or each < 2 * FEWEST_EACH
    if regulations.final_kind == "gauntlet":  # everyone plays the same boards
        if is_level:
            return Budget(places=0, first_stage=each, boards=each)
        return Budget(places, first_stage_each(each), each)
    if is_level:
        boards = boards_for_each(each, teams + anchors)
        return Budget(places=0, first_stage=boards, boards=boards)
    first = boards_for_each(first_stage_each(each), teams + anchors)
    return Budget(places, first, first + (each - first_stage_each(each)) * max(teams, 4) // 4)
