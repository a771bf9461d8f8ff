"""Checks a game's record against the rules. Each function raises a `ValueError` that names what is wrong."""

from collections.abc import Collection, Sequence

from arena.records.record import Fault, GameRecord
from arena.rules import SEATS, FinishedGame, Game, Seat


def validate(record: GameRecord) -> None:
    """Plays the record's moves again, and checks that they lead to its result and its penalties."""
    claimed = record.game
    game = Game(claimed.deal, claimed.rules)
    for number, (seat, move) in enumerate(claimed.moves, start=1):
        if game.is_over or seat is not game.turn:
            raise ValueError(f"move {number} is {seat}'s, and it was not {seat}'s turn")
        game.apply(move)
    if not game.is_over:
        raise ValueError(f"the game is not over, and {game.turn} is to move")
    check_result(game.finished(), claimed.tricks_won, claimed.scores)
    if game.finished() != claimed:
        raise ValueError("its contract is not the one that the auction gives")
    checked_penalties(claimed, record.penalties, {fault.seat for fault in record.faults}, record.faults)


def check_result(game: FinishedGame, tricks: Sequence[int], scores: Sequence[int]) -> None:
    _check_seats("tricks", tricks, game.tricks_won, "the play")
    _check_seats("scores", scores, game.scores, "the settlement")


def checked_penalties(
    game: FinishedGame, claimed: Sequence[int], offenders: Collection[Seat], faults: Sequence[Fault]
) -> tuple[int, ...]:
    """The penalties that are due. Any that are claimed must be the same."""
    due = tuple(game.penalty_for(seat) if seat in offenders else 0 for seat in SEATS)
    _check_seats("penalties", claimed or due, due, "the rule on faults")
    moves = game.moves if faults else []
    for seat, _, move, _ in faults:
        if move is not None and not (0 <= move < len(moves) and moves[move][0] is seat):
            raise ValueError(f"'faults' has {seat} at fault at move {move}, which was not {seat}'s to make")
    return due


def _check_seats(key: str, claimed: Sequence[int], actual: Sequence[int], source: str) -> None:
    for seat in SEATS:
        if claimed[seat] != actual[seat]:
            raise ValueError(f"'{key}' gives {seat} {claimed[seat]}, but {source} gives {actual[seat]}")
