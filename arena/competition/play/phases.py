"""Where a competition has got to: open, closed, in its final, or over."""

import time
from collections.abc import Collection

from arena.competition.play.regulations import Regulations
from arena.records.store import Round, Store
from arena.records.store.teams import Teams
from arena.tournament.stages import Series, all_series


def closing_time(store: Store) -> float | None:
    """When the last team's entries close."""
    regulations = Regulations.of(store)
    own = [team.deadline or 0 for team in Teams(store).all() if team.takes_part]
    return regulations.deadline and max([regulations.deadline, *own])


def has_closed(store: Store) -> bool:
    """Once a final has begun they stay closed, whatever the clock says, until a deadline is moved."""
    closes = closing_time(store)
    return current_final(store) is not None or (closes is not None and time.time() > closes)


def deadline_has_passed(store: Store) -> bool:
    """The common one. Teams with an extension may still submit."""
    deadline = Regulations.of(store).deadline
    return current_final(store) is not None or (deadline is not None and time.time() > deadline)


def current_final(store: Store) -> Series | None:
    """The final that counts, whether it is in play or over."""
    finals = all_series(store.stages())
    return finals[-1] if finals and not finals[-1].last.voided else None


def suspended_final(store: Store) -> Series | None:
    """A final that is void because entries were reopened, and that may still stand again."""
    finals = all_series(store.stages())
    return finals[-1] if finals and finals[-1].last.reopened_from is not None else None


def results_are_final(store: Store) -> bool:
    """Whether the table will change no more."""
    if final := current_final(store):
        return bool(final.last.is_revealed)
    teams, last = Teams(store), store.last_round()
    if not has_closed(store) or teams.waiting() or (last and not last.is_revealed):
        return False
    return not teams.entries() or (last is not None and _ended_in_first_release(store, last))


def has_newcomer(store: Store, last: Round | None, entries: Collection[int]) -> bool:
    """Whether one of these has neither played in the last round nor been found unfit since it began."""
    tried = {absence.entrant for absence in store.absences(last.id if last else 1)}
    if last:
        tried.update(last.entrants)
    return not set(entries) <= tried


def _ended_in_first_release(store: Store, last: Round) -> bool:
    return (
        bool(last.was_closing_round)
        and last.began > (closing_time(store) or 0)
        and not has_newcomer(store, last, Teams(store).entries())
    )
