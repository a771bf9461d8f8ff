"""Moderators: who they are, and when they may act. What they do is done by the organiser's functions."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.bots.packaging.manifest import name_problem
from arena.competition.outcome import Outcome
from arena.competition.play.phases import deadline_has_passed, suspended_final
from arena.competition.teams.names import tidied
from arena.errors import ArenaError, suggest
from arena.records.store import Store, moderators
from arena.records.store.tables import Moderator
from arena.records.store.teams import name_key


class NoModerator(ArenaError):
    """A token is not a moderator's."""


class TooLate(ArenaError):
    """Only the organiser may do that now."""


def appoint(store: Store, name: str, by: str) -> str:
    """Returns the moderator's token. Any that they had before stops working."""
    name = tidied(name)
    problem = name_problem(name)
    if problem:
        raise ArenaError(f"that will not do as a moderator's name: {problem}")
    with store.operation(by):
        moderator = _named(store, name) or moderators.add_moderator(store, name)
        store.note("moderator", f"{moderator.name}: token {'replaced' if moderator.token_hash else 'issued'}")
        return moderators.issue_token(store, moderator)


def dismiss(store: Store, name: str, by: str) -> Outcome:
    with store.operation(by):
        moderator = _named(store, name)
        if moderator is None:
            known = [each.name for each in moderators.all_moderators(store)]
            raise ArenaError(
                f"there is no moderator '{name}'. {suggest(name, known) if known else ''}".strip()
            )
        if moderator.token_hash is None:
            return Outcome(f"{moderator.name} had no token, so nothing changed.")
        moderators.revoke_token(store, moderator)
        store.note("moderator", f"{moderator.name}: token revoked")
    return Outcome(f"{moderator.name} is no longer a moderator.")


def require_moderator(store: Store, token: str) -> Moderator:
    moderator = moderators.moderator_holding(store, token)
    if moderator is None:
        raise NoModerator(
            "that is not a moderator's token, or it has been revoked."
            if token
            else "a moderator's token is needed."
        )
    return moderator


def why_too_late(store: Store) -> str | None:
    """Why moderators may only rename and announce, if that is so.

    A withdrawal or an approval can move the closing time, and a new token can change an entry.
    """
    if deadline_has_passed(store):
        cause = "entries have closed"
    elif suspended_final(store):
        cause = "entries were reopened, but the last final may still stand again"
    else:
        return None
    return f"{cause}, so a moderator can only rename and announce. Ask the organiser."


@contextmanager
def moderating(store: Store, token: str, may_touch_a_final: bool) -> Iterator[str]:
    """Gives the `by` for an operation. It is one transaction, so no final begins between check and change."""
    with store.transaction():
        store.reload()
        moderator = require_moderator(store, token)
        refusal = why_too_late(store) if may_touch_a_final else None
        if refusal:
            raise TooLate(refusal)
        yield f"moderator {moderator.name}"


def _named(store: Store, name: str) -> Moderator | None:
    for moderator in moderators.all_moderators(store):
        if name_key(moderator.name) == name_key(name):
            return moderator
    return None
