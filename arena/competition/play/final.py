"""A competition's final: its budget, how long it will take, when it starts, and what was found in it."""

from collections.abc import Sequence
from statistics import mean
from typing import NamedTuple

from arena.bots.running.threads import cores
from arena.competition.deadlines import time_words
from arena.competition.play.phases import closing_time, current_final, results_are_final
from arena.competition.play.regulations import Regulations
from arena.competition.play.run import competition_run
from arena.competition.play.voiding import ABANDONED
from arena.records.record import LEGS
from arena.records.store import Store
from arena.records.store.summaries import total_usage
from arena.records.store.tables import Team
from arena.records.store.teams import Teams
from arena.records.wording import counted, duration_words
from arena.tournament.stages import (
    FEWEST_EACH,
    Series,
    all_series,
    anchors_of,
    boards_for_each,
    first_stage_each,
)

# What the forecast takes a final to cost, beyond the entries' own thinking.
_DECISIONS_A_BOARD = 52  # from one chair
_REFEREE_SECONDS_A_BOARD = 0.001
_SECONDS_A_START = 0.1  # a measured start is mostly waiting, on a busy server
_LATER_STAGES = 6
_CHAIRS = 4


class Budget(NamedTuple):
    places: int
    first_stage: int  # boards
    boards: int


def budget_for(regulations: Regulations, teams: int, anchors: int) -> Budget:
    """With few teams it settles fewer places, and with few boards it plays level."""
    each, places = regulations.final_each, min(regulations.final_places, teams - 1)
    if places < 1 or each < 2 * FEWEST_EACH:
        boards = boards_for_each(each, teams + anchors)
        return Budget(places=0, first_stage=boards, boards=boards)
    first = boards_for_each(first_stage_each(each), teams + anchors)
    return Budget(places, first, first + (each - first_stage_each(each)) * max(teams, 4) // 4)


def start_of_final(store: Store) -> float | None:
    """The earliest time at which the next final begins. Nothing, if there is no deadline."""
    closes, rounds = closing_time(store), store.rounds()
    if closes is None or not rounds or rounds[-1].voided != ABANDONED:
        return closes
    # The pause lets an organiser who has abandoned a final change what was wrong with it.
    pause = 60 * Regulations.of(store).pause_minutes
    return max(closes, (rounds[-1].abandoned or 0) + pause)


def forecast(store: Store, entries: Sequence[int]) -> str:
    """What a final between these entries would be, in a sentence or two."""
    anchors, workers = len(anchors_of(store)), store.workers or cores()
    field = len(entries) + anchors
    budget = budget_for(Regulations.of(store), len(entries), anchors)
    thinking = sorted(_cpu_seconds_a_board(store, entry) for entry in entries)
    later_boards = budget.boards - budget.first_stage
    starts = LEGS * field
    if later_boards:
        starts += LEGS * _CHAIRS * workers * _LATER_STAGES
    seconds = starts * _SECONDS_A_START + budget.boards * _REFEREE_SECONDS_A_BOARD
    seconds += budget.first_stage * _CHAIRS * sum(thinking) / field
    usual_table = min(_CHAIRS, len(thinking)) * mean(thinking)
    slowest_table = sum(thinking[-_CHAIRS:])
    usual = duration_words((seconds + later_boards * usual_table) / workers)
    longest = duration_words((seconds + later_boards * slowest_table) / workers)

    size = f"{counted(budget.boards, 'board')}, with everyone playing alike"
    if budget.places:
        size = f"up to {counted(budget.boards, 'board')}, to settle {counted(budget.places, 'place')}"
    slowest = f", or {longest} if the slowest entries lead" if longest != usual else ""
    return (
        f"The final between {counted(len(entries), 'team')} has {size}. By their measured CPU time, it will "
        f"take about {usual} with {counted(workers, 'worker')}{slowest}."
    )


def _cpu_seconds_a_board(store: Store, entry: int) -> float:
    """One that has not played yet goes by its check."""
    used = total_usage(store, entry)
    if used.games:
        return LEGS * used.cpu_seconds / used.games
    return _DECISIONS_A_BOARD * (Teams(store).checked_seconds(entry) or 0)


def is_out_of_final(store: Store, team: Team) -> bool:
    """Whether it has an entry that missed the start of the final that counts, or has left it."""
    final = current_final(store)
    if final is None or team.entry is None:
        return False
    return team.entry not in set(final.stages[0].entrants) - final.leavers(store)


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


def outlook(store: Store) -> str | None:
    """The forecast, while a final is still to come and has entries."""
    entries = Teams(store).entries()
    if not entries or current_final(store) or results_are_final(store):
        return None
    return forecast(store, entries)


def account_of_finals(store: Store) -> list[str]:
    """A sentence for each final, and then how the last one went or how the next will go."""
    lines = []
    for number, series in enumerate(all_series(store.rounds()), start=1):
        state = "over" if series.last.is_revealed else "in play"
        if series.last.voided:
            state = f"void, since {series.last.voided}"
        boards = sum(map(store.boards_played, series.stages))
        size = f"{counted(len(series.stages), 'stage')} and {counted(boards, 'board')}"
        lines.append(
            f"Final {number} began at {time_words(series.stages[0].began)}, has {size}, and is {state}."
        )
    final = current_final(store)
    if final:
        places = competition_run(store).standings().places_in_words
        return [*lines, *([places] if places else []), *findings(store, final)]
    if results_are_final(store):
        return [*lines, "The competition ended without a final."]
    return [*lines, outlook(store) or "No team has an entry yet."]
