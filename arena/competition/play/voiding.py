"""What makes a final void, and what makes it stand again.

Reopening entries only suspends a final: it is void, but stands again if they close with nothing changed.
"""

import time
from collections.abc import Sequence

from arena.competition.play.phases import closing_time, current_final, suspended_final
from arena.records.store import Round, Store
from arena.records.store.teams import Teams

ABANDONED = "the organiser abandoned it"
REOPENED = "entries were reopened"
RESTORED = "Entries have closed with nothing changed, so the final stands again."


def void_final(store: Store, reason: str) -> bool:
    """Voids it for good, and returns whether there was one. One in play ends, and keeps its boards."""
    with store.transaction():
        final = current_final(store) or suspended_final(store)
        if final is None:
            return False
        if not final.last.is_revealed:
            store.abandon(final.last)
        mark_void(store, final.stages, reason)
        _lift_disqualifications(store)
    return True


def mark_void(store: Store, stages: Sequence[Round], reason: str, reopened_from: float | None = None) -> None:
    store.void(stages, reason, reopened_from)
    store.note("final", f"it is void: {reason}")


def confirm_void(store: Store, why: str) -> bool:
    """Takes away a suspended final's chance of standing again. Returns whether there was one."""
    final = suspended_final(store)
    if final is None:
        return False
    if not final.last.is_revealed:
        store.abandon(final.last)
    store.void(final.stages, REOPENED)
    store.note("final", f"it is void for good: {why}")
    return True


def follow_deadlines(store: Store, closed_at: float | None) -> str | None:
    """Call this after anything that may move the closing time from `closed_at`. It says what came of that."""
    final, closes = current_final(store), closing_time(store)
    if final is None:
        return _try_to_restore(store) if closes != closed_at else None
    # The clock alone reopens nothing, even if it has been set back.
    if closed_at is None or (closes is not None and closes <= max(closed_at, time.time())):
        return None
    mark_void(store, final.stages, REOPENED, reopened_from=closed_at)
    _lift_disqualifications(store)
    state = "finished" if final.last.is_revealed else "in play"
    return (
        f"Entries are open again, so the final is void. It was {state}. If this is a slip, put the deadline "
        "back: the final stands again, unless an entry, a limit or a setting of it has changed by then. "
        "Otherwise another is played after the last deadline."
    )


def restore_final(store: Store) -> bool:
    """Has a suspended final stand again, if entries have closed and no upload can still change one."""
    with store.transaction():
        store.reload()
        final = suspended_final(store)
        if final is None or not _has_closed_again(store) or Teams(store).waiting():
            return False
        store.restore(final.stages)
        store.note("final", "it stands again")
        for absence in store.absences(final.stages[0].id):
            if absence.disqualified:
                store.disqualify(absence.entrant, absence.disqualified)
    return True


def _try_to_restore(store: Store) -> str | None:
    if restore_final(store):
        return RESTORED
    if _has_closed_again(store):
        return "An upload is still to be checked. If it changes no entry, the final will stand again."
    return None


def _has_closed_again(store: Store) -> bool:
    final, closes = suspended_final(store), closing_time(store)
    if final is None or closes is None:
        return False
    return closes <= max(final.last.reopened_from or 0, time.time())


def _lift_disqualifications(store: Store) -> None:
    """Call this once no final stands. One that came in a provisional round stays."""
    entrants = store.entrants()
    for absence in store.absences():
        if absence.disqualified and absence.disqualified == entrants[absence.entrant].disqualified:
            store.reinstate(absence.entrant)
