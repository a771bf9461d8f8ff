"""Checks what published standings say of their rounds."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from arena.audit.claims import Claims, TableClaims
from arena.audit.published import PublishedRound
from arena.tournament.kinds import Run

# What every round has in a tournament or a comparison that is not staged.
_PLAIN = {"abandoned": False, "replaced": [], "stage": None, "places": 0, "budget_end": 0, "voided": None}


def check_stored_rounds(claims: TableClaims, stored: Sequence[Mapping[str, Any]]) -> None:
    """A run's own store knows all about its rounds."""
    if len(claims.rounds) != len(stored):
        raise ValueError(f"it has {len(claims.rounds)} rounds, and the store has {len(stored)}")
    for round_, due in zip(claims.rounds, stored, strict=True):
        for key in PublishedRound.model_fields:
            round_.check(key, due[key])
    claims.check("boards_planned", stored[-1]["last_board"] if stored else 0)


def check_logged_rounds(claims: TableClaims, run: Run, seated: Mapping[int, Collection[str]]) -> None:
    """The store was rebuilt from these very rounds, and its games have been audited against them.

    That proves only the fields that left a mark on the games. `seated` has the bots that played in each.
    """
    store = run.store
    played, rounds = store.boards_by_round(), store.rounds()
    is_plain = not run.has_teams and not any(round_.stage for round_ in rounds)
    is_whole = False
    for given, round_ in zip(claims.rounds, rounds, strict=True):
        boards = played.get(round_.id, 0)
        given.check("boards_played", boards)
        given.tick("round", "first_board")  # each follows from the round before
        is_whole = boards == len(round_.boards)
        if is_whole:
            given.tick("last_board")
        if round_.is_revealed:
            given.tick("secret", "secret_hash")
        if round_.is_revealed and boards and round_.deals_file is None:
            given.tick("deals_file")
        if round_.entrants and set(given.fields["field"]) <= set(seated[round_.id]):
            given.tick("field")
        if is_plain:
            _tick_if_plain(given)
    claims.compare("boards_planned", store.boards_planned())
    if is_whole:
        claims.tick("boards_planned")


def _tick_if_plain(given: Claims) -> None:
    if all(given.fields.get(key) == value for key, value in _PLAIN.items()):
        given.tick(*_PLAIN)
