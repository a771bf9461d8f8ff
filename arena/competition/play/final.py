"""A competition's final: when it starts, the rule that it is played by, and what was found in it."""

from arena.competition.deadlines import time_words
from arena.competition.play.forecast import outlook
from arena.competition.play.phases import closing_time, current_final, results_are_final
from arena.competition.play.regulations import Regulations
from arena.competition.play.run import competition_run
from arena.competition.play.voiding import ABANDONED
from arena.records.store import Store
from arena.records.store.tables import Team
from arena.records.wording import counted
from arena.tournament.stages import FEWEST_EACH, Series, all_series


def start_of_final(store: Store) -> float | None:
    """The earliest time at which the next final begins. Nothing, if there is no deadline."""
    closes, last = closing_time(store), store.last_round()
    if closes is None or last is None or last.voided != ABANDONED:
        return closes
    # The pause lets an organiser who has abandoned a final change what was wrong with it.
    pause = 60 * Regulations.of(store).pause_minutes
    return max(closes, (last.abandoned or 0) + pause)


def rule_of_final(regulations: Regulations) -> str:
    """For the site, where everyone can read it before the final begins."""
    is_staged = regulations.places > 0 and regulations.final_each >= 2 * FEWEST_EACH
    boards = counted(regulations.final_each, "board")
    if regulations.final_kind == "gauntlet":
        company = "companions that are kept private" if regulations.private_companions else "the house bots"
        kind = f"The final is a gauntlet on new deals: each entry plays with {company}, and meets no other."
        length = f"Every entry plays the same {boards}."
    else:
        kind = "The final is a round-robin on new deals, in which the entries meet each other."
        length = f"Every entry plays about {boards}."
    if is_staged:
        places = "place is" if regulations.places == 1 else f"{regulations.places} places are"
        length = f"The leaders play on until the first {places} settled, or the boards are spent."
    return (
        f"{kind} {length} If it ends too close to call, there is no play-off: the places go in the order of "
        "the table, whose ranges show that they are not certain. Entries that are exactly level "
        "share a place."
    )


def is_out_of_final(store: Store, team: Team) -> bool:
    """Whether it has an entry that missed the start of the final that counts, or has left it."""
    final = current_final(store)
    if final is None or team.entry is None:
        return False
    return team.entry not in set(final.stages[0].entrants) - final.leavers(store)


def findings(store: Store, final: Series) -> list[str]:
    """What the tests of synergy and of legs found in a final's games."""
    from arena.analysis.integrity.leads import findings_in, leg_sentences, synergy_sentences

    synergy, later_legs = findings_in(store, final.boards)
    return [
        f"Pair synergy in the final: {' '.join(synergy_sentences(synergy))}",
        f"Later legs in the final: {' '.join(leg_sentences(later_legs))}",
    ]


def account_of_finals(store: Store) -> list[str]:
    """A sentence for each final, and then how the last one went or how the next will go."""
    lines = []
    for number, series in enumerate(all_series(store.stages()), start=1):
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
