"""Where two plays of the same hand part, in a card player's words."""

from typing import NamedTuple

from arena.records.record import GameRecord, seat_of
from arena.records.wording import words
from arena.rules import Call, Card, Contract, Game, Move, Seat, View

_CALLS = {Call.PASS: "passed", Call.PROPOSE: "proposed", Call.ACCEPT: "accepted"}


class FirstDifference(NamedTuple):
    """The first move at which the two arms of a comparison differ. `move` indexes `FinishedGame.moves`."""

    move: int
    seat: Seat
    what: str
    kin: str | None = None  # words for the family of such choices, if there is one


def first_difference(new: GameRecord, old: GameRecord) -> FirstDifference | None:
    """None if the two games are the same. NEW and OLD have chair 0."""
    own = seat_of(0, new.leg)
    if new.game == old.game and new.penalties[own] == old.penalties[own]:
        return None
    moves, others = new.game.moves, old.game.moves
    pairs = enumerate(zip(moves, others, strict=False))
    number = next((n for n, (one, other) in pairs if one[1] is not other[1]), len(moves))
    faults = {"NEW": new.stand_in_from(own), "OLD": old.stand_in_from(own)}
    if faults["NEW"] != faults["OLD"]:
        first, who = min((move, who) for who, move in faults.items() if move is not None)
        if first <= number:
            return FirstDifference(first, own, f"{who} faulted")
    if number == len(moves):  # a log may give penalties and no faults
        return FirstDifference(0, own, "the penalties differed")
    seat = moves[number][0]
    if seat is not own:
        return FirstDifference(number, seat, "a companion chose differently by itself")
    game = Game(new.game.deal, new.game.rules)
    for _, move in moves[:number]:
        game.apply(move)
    view, chosen, other = game.view(own), moves[number][1], others[number][1]
    return FirstDifference(
        number, own, difference_words(view, chosen, other, "OLD"), _kin_words(view, chosen, other)
    )


def _kin_words(view: View, own: Move, other: Move) -> str | None:
    if isinstance(own, Call) and isinstance(other, Call):
        return f"calls where OLD went {'lower' if own > other else 'higher'}"
    if not isinstance(own, Card):
        return None
    if not view.trick:
        cards = "leads"
    elif own.suit is view.trick[0].suit:
        cards = "cards that follow suit"
    else:
        cards = "ruffs and discards"
    return f"{cards}, {_side_words(view)}"


def difference_words(view: View, own: Move, other: Move, rival: str) -> str:
    """What a player did, where a rival with the same view did something else."""
    if isinstance(own, Call) and isinstance(other, Call):
        return f"{call_words(own)} where {rival} {call_words(other)}"
    if isinstance(own, Card) and isinstance(other, Card):
        return f"{_card_words(view, own, other, rival)}, {_part_words(view)}"
    return "naming trumps"


def call_words(call: Call) -> str:
    return _CALLS.get(call, f"called {words(call)}")


def _card_words(view: View, own: Card, other: Card, rival: str) -> str:
    trumped, was_trumped = own.suit is view.trumps, other.suit is view.trumps
    if not view.play_log:
        return "the opening lead"
    if not view.trick:
        if trumped == was_trumped:
            return "a later lead"
        return (
            f"led a trump where {rival} did not" if trumped else f"led a side suit where {rival} led a trump"
        )
    if own.suit is view.trick[0].suit:
        return f"followed suit {'higher' if own > other else 'lower'} than {rival}"
    if trumped == was_trumped:
        return "the choice of trump" if trumped else "the choice of discard"
    return f"trumped where {rival} discarded" if trumped else f"discarded where {rival} trumped"


def _part_words(view: View) -> str:
    contract = words(view.contract)
    if view.contract is not Contract.PROP_AND_COP:
        contract = f"{'an' if contract[0] in 'ao' else 'a'} {contract}"
    return f"{_side_words(view)} {contract}"


def _side_words(view: View) -> str:
    return "defending" if view.declarers and view.seat not in view.declarers else "playing"
