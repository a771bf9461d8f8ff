"""How long a final will take, by the measured CPU time of those who are to play in it."""

from collections.abc import Sequence
from statistics import mean
from typing import NamedTuple

from arena.bots.running.threads import cores
from arena.competition.play.budget import Budget, budget_for
from arena.competition.play.companions import company_for_final
from arena.competition.play.phases import current_final, results_are_final
from arena.competition.play.regulations import Regulations
from arena.records.record import LEGS
from arena.records.store import Store
from arena.records.store.summaries import total_usage
from arena.records.store.teams import Teams
from arena.records.wording import counted, duration_words
from arena.tournament.stages import anchors_of

# What a final is taken to cost, beyond the entries' own thinking.
_DECISIONS_A_BOARD = 52  # from one chair
_REFEREE_SECONDS_A_BOARD = 0.001
_SECONDS_A_START = 0.1  # a measured start is mostly waiting, on a busy server
_LATER_STAGES = 6
_CHAIRS = 4


class _Seconds(NamedTuple):
    """For one worker."""

    usual: float
    longest: float  # if the slowest entries lead


def outlook(store: Store) -> str | None:
    """The forecast, while a final is still to come and has entries."""
    entries = Teams(store).entries()
    if not entries or current_final(store) or results_are_final(store):
        return None
    return forecast(store, entries)


def forecast(store: Store, entries: Sequence[int]) -> str:
    """What a final between these entries would be, in a sentence or two."""
    anchors, workers = len(anchors_of(store)), store.workers or cores()
    budget = budget_for(Regulations.of(store), len(entries), anchors)
    thinking = sorted(_cpu_seconds_a_board(store, entry) for entry in entries)
    size = counted(budget.boards, "board")
    company = company_for_final(store)
    if company:
        of_company = (_CHAIRS - 1) * mean(_cpu_seconds_a_board(store, companion) for companion in company)
        seconds = _of_gauntlet(budget, thinking, anchors, of_company)
        size += " for each"
    else:
        seconds = _of_round_robin(budget, thinking, anchors, workers)
    if budget.places:
        size = f"up to {size}, to settle {counted(budget.places, 'place')}"
    else:
        size = f"{size}, with everyone playing alike"

    usual, longest = duration_words(seconds.usual / workers), duration_words(seconds.longest / workers)
    slowest = f", or {longest} if the slowest entries lead" if longest != usual else ""
    return (
        f"The final between {counted(len(entries), 'team')} has {size}. By their measured CPU time, it will "
        f"take about {usual} with {counted(workers, 'worker')}{slowest}."
    )


def _of_round_robin(budget: Budget, thinking: list[float], anchors: int, workers: int) -> _Seconds:
    field = len(thinking) + anchors
    later_boards = budget.boards - budget.first_stage
    starts = LEGS * field
    if later_boards:
        starts += LEGS * _CHAIRS * workers * _LATER_STAGES
    seconds = starts * _SECONDS_A_START + budget.boards * _REFEREE_SECONDS_A_BOARD
    seconds += budget.first_stage * _CHAIRS * sum(thinking) / field
    usual_table = min(_CHAIRS, len(thinking)) * mean(thinking)
    slowest_table = sum(thinking[-_CHAIRS:])
    return _Seconds(seconds + later_boards * usual_table, seconds + later_boards * slowest_table)


def _of_gauntlet(budget: Budget, thinking: list[float], anchors: int, of_company: float) -> _Seconds:
    """The later stages are taken to be for the leaders and one rival."""
    arms = len(thinking) + anchors
    overhead = of_company + _REFEREE_SECONDS_A_BOARD
    later_boards = budget.boards - budget.first_stage
    later_arms = budget.places + 1 if later_boards else 0
    seconds = LEGS * _CHAIRS * (arms + later_arms * _LATER_STAGES) * _SECONDS_A_START
    seconds += budget.first_stage * (sum(thinking) + arms * overhead)
    seconds += later_boards * later_arms * overhead
    usual_leaders = later_arms * mean(thinking)
    slowest_leaders = sum(thinking[len(thinking) - later_arms :])
    return _Seconds(seconds + later_boards * usual_leaders, seconds + later_boards * slowest_leaders)


def _cpu_seconds_a_board(store: Store, entry: int) -> float:
    """One that has not played yet goes by its check."""
    used = total_usage(store, entry)
    if used.games:
        return LEGS * used.cpu_seconds / used.games
    return _DECISIONS_A_BOARD * (Teams(store).checked_seconds(entry) or 0)
