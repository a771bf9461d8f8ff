"""A competition's final: its budget, how long it will take, what voids it, and what was found in it."""

from collections.abc import Sequence
from statistics import mean
from typing import NamedTuple

from arena.records.store import Store
from arena.records.store.summaries import total_usage
from arena.records.store.tables import Team
from arena.records.store.teams import Teams
from arena.records.wording import counted, duration_words
from arena.tournament.phases import has_closed, standing_final
from arena.tournament.settings import Regulations, Settings
from arena.tournament.stages import FEWEST_EACH, Series, anchors_of, boards_for_each, first_stage_each

ABANDONED = "the organiser abandoned it"
# For the estimate: a board's decisions from one chair, the referee's time for a board, a start that has not
# been measured, and how many later stages are usual.
_DECISIONS, _REFEREE_SECONDS, _START_SECONDS, _LATER_STAGES = 52, 0.001, 0.2, 6


class Budget(NamedTuple):
    places: int
    first_stage: int  # boards
    boards: int


def budget_for(regulations: Regulations, teams: int, anchors: int) -> Budget:
    """With few teams it settles fewer places, and with few boards it plays level."""
    each, places = regulations.final_each, min(regulations.final_places, teams - 1)
    if places < 1 or each < 2 * FEWEST_EACH:
        return Budget(0, *[boards_for_each(each, teams + anchors)] * 2)
    first = boards_for_each(first_stage_each(each), teams + anchors)
    return Budget(places, first, first + (each - first_stage_each(each)) * max(teams, 4) // 4)


def forecast(store: Store, entries: Sequence[int], workers: int) -> str:
    """What a final between these entries would be, in a sentence or two."""
    anchors = len(anchors_of(store))
    budget = budget_for(Settings.of(store).competition, len(entries), anchors)
    costs, starts = zip(*(_measured_seconds(store, entry) for entry in entries), strict=True)
    first = budget.first_stage * (4 * sum(costs) / (len(entries) + anchors) + _REFEREE_SECONDS)
    first += 4 * (sum(starts) + anchors * _START_SECONDS)
    later_boards = budget.boards - budget.first_stage
    later_starts = 4 * 4 * workers * _LATER_STAGES * mean(starts) if later_boards else 0
    usual, longest = (
        duration_words((first + later_starts + later_boards * (table + _REFEREE_SECONDS)) / workers)
        for table in (min(4, len(costs)) * mean(costs), sum(sorted(costs)[-4:]))
    )
    size = f"up to {counted(budget.boards, 'board')}, to settle {counted(budget.places, 'place')}"
    size = size if budget.places else f"{counted(budget.boards, 'board')}, with everyone playing alike"
    slowest = f", or {longest} if the slowest entries lead" if longest != usual else ""
    return (
        f"The final between {counted(len(entries), 'team')} has {size}. By their measured thinking, it will "
        f"take about {usual} on {counted(workers, 'core')}{slowest}."
    )


def _measured_seconds(store: Store, entry: int) -> tuple[float, float]:
    """For a board, and for a start. One that has not played yet goes by its check."""
    used = total_usage(store, entry)
    if used.games and used.starts:
        return 4 * used.cpu_seconds / used.games, used.startup_seconds / used.starts
    return _DECISIONS * (Teams(store).checked_seconds(entry) or 0), _START_SECONDS


def is_out_of_final(store: Store, team: Team) -> bool:
    """Whether it has an entry that missed the start of the final that counts, or has left it."""
    final = standing_final(store)
    if final is None or team.entry is None:
        return False
    return team.entry not in set(final.stages[0].entrants) - final.leavers(store)


def void_final(store: Store, reason: str) -> bool:
    """Returns whether there was a final to void. One that is in play ends, and keeps its finished boards."""
    with store.transaction():
        if (final := standing_final(store)) is None:
            return False
        if not final.last.is_revealed:
            store.abandon(final.last)
        store.void(final.stages, reason)
    return True


def void_if_reopened(store: Store) -> bool:
    with store.transaction():
        return not has_closed(store) and void_final(store, "entries were reopened")


def findings(store: Store, final: Series) -> list[str]:
    """What the tests of synergy and of legs found in a final's games."""
    from arena.analysis.game_arrays import game_arrays
    from arena.analysis.integrity.leads import LeadFinder, leg_sentences, synergy_sentences

    finder = LeadFinder(store, final.boards)
    for games in game_arrays(store, final.boards):
        finder.add(games)
    synergy, later_legs = finder.findings()
    return [
        f"Pair synergy in the final: {' '.join(synergy_sentences(synergy))}",
        f"Later legs in the final: {' '.join(leg_sentences(later_legs))}",
    ]
