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
    claims.check("boards_planned", sum(due["last_board"] - due["first_board"] + 1 for due in stored))


def check_logged_rounds(claims: TableClaims, run: Run, seated: Mapping[int, Collection[str]]) -> None:
    """The store was rebuilt from these very rounds, and its games have been audited against them.

    That proves only the fields that left a mark on the games. `seated` has the bots that played in each.
    """
    store = run.store
    played, rounds, names = store.boards_by_round(), store.rounds(), store.names()
    is_plain = not run.has_teams and not any(round_.stage for round_ in rounds)
    is_whole = False
    next_board = 1
    for given, round_ in zip(claims.rounds, rounds, strict=True):
        boards = played.get(round_.id, 0)
        given.check("boards_played", boards)
        given.tick("round")
        if round_.first_board == next_board:  # otherwise, boards before it may have been left out
            given.tick("first_board")
        next_board = round_.last_board + 1
        is_whole = boards == len(round_.boards)
        if is_whole:
            given.tick("last_board")
        if round_.is_revealed:
            given.tick("secret", "secret_hash")
        if round_.is_revealed and boards and round_.deals_file is None:
            given.tick("deals_file")
        if round_.entrants and set(given.fields["field"]) <= set(seated[round_.id]):
            given.tick("field")
        if {names[companion] for companion in round_.companions} <= set(seated[round_.id]):
            given.tick("companions")
        if not round_.companions:
            given.check("added", 0)  # in a gauntlet, no game shows when it was played
        if round_.played_for is None and (round_.stage or not run.has_teams):
            given.tick("played_for")
        if not round_.stage or round_.companions:
            given.check("run_off", False)
        if is_plain:
            _tick_if_plain(given)
    claims.compare("boards_planned", store.boards_in_rounds())
    if is_whole:
        claims.tick("boards_planned")


def _tick_if_plain(given: Claims) -> None:
    if all(given.fields.get(key) == value for key, value in _PLAIN.items()):
        given.tick(*_PLAIN)
