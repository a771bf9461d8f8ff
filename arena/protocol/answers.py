"""A bot's answers, as the referee holds them."""

from typing import Final

from arena.protocol import fields
from arena.protocol.codes import card_code
from arena.protocol.wire import read
from arena.rules.calls import CALLS, Move
from arena.rules.cards import CARDS, SUITS


class Answer:
    """A bot's reply to one decision. Where it has no `move`, `problem` says why."""

    def __init__(
        self,
        move: Move | None,
        note: str = "",
        problem: str = "",
        metrics: tuple[tuple[str, float], ...] = (),
    ) -> None:
        self.move: Final = move
        self.note: Final = note
        self.problem: Final = problem
        self.metrics: Final = metrics


# By an answer's field and the code in it.
CHOICES: Final = {
    fields.ANSWER_CALL: {call + 1: Answer(call) for call in CALLS},
    fields.ANSWER_TRUMPS: {suit + 1: Answer(suit) for suit in SUITS},
    fields.ANSWER_CARD: {card_code(card): Answer(card) for card in CARDS},
}


def plain_answers(data: bytes, batch_id: int, asked: list[int]) -> list[Answer] | None:
    """A quick way through the usual reply: one move for each game, in order, and no more. Else `None`."""
    try:
        request = read(data)
        if request.field() != fields.PLAY_REQUEST_ANSWERS or not request.is_nested or request.has_more:
            return None
        reply = request.inside()
        answers: list[Answer] = []
        if reply.field() != fields.ANSWERS_BATCH_ID or reply.is_nested or reply.value != batch_id:
            return None
        for game_id in asked:
            if reply.field() != fields.ANSWERS_ANSWERS or not reply.is_nested:
                return None
            answer, answered = reply.inside(), 0
            field = answer.field()
            if field == fields.ANSWER_GAME_ID and not answer.is_nested:  # a zero may be left out
                answered, field = answer.value, answer.field()
            if answered != game_id or answer.is_nested or answer.has_more:
                return None
            answers.append(CHOICES[field][answer.value])
    except (ValueError, KeyError):
        return None
    return None if reply.has_more else answers
