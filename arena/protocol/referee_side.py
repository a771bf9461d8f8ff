"""The referee's half of the conversation with one bot process: views out, moves in."""

from collections.abc import Sequence
from typing import Any

from google.protobuf.message import DecodeError

from arena.protocol import MAX_NOTE_LENGTH, VERSION
from arena.protocol import arena_pb2 as pb
from arena.protocol.codes import CALL_OF, CARD_CODES, CARD_OF, CODES, SUIT_OF, rules_message
from arena.rules import SEATS, HouseRules, Move, Phase, View
from arena.rules.calls import TERMS, Trumps
from arena.rules.cards import cards_in

_MAX_PROBLEM_LENGTH = 500


class ProtocolViolation(Exception):
    """The bot's message is unusable as a whole."""


class Answer:
    """A bot's reply to one decision. Where it has no `move`, `problem` says why."""

    def __init__(self, move: Move | None, note: str = "", problem: str = "") -> None:
        self.move = move
        self.note = note
        self.problem = problem


def _parse(data: bytes, expected: str) -> pb.PlayRequest:
    try:
        request = pb.PlayRequest.FromString(data)
    except DecodeError:
        raise ProtocolViolation("it sent bytes that are not a PlayRequest") from None
    sent = request.WhichOneof("message")
    if sent == "problem":
        raise ProtocolViolation(request.problem[:_MAX_PROBLEM_LENGTH])
    if sent != expected:
        raise ProtocolViolation(f"it sent {sent or 'an empty message'} where the referee expected {expected}")
    return request


def read_hello(data: bytes) -> pb.Hello:
    hello = _parse(data, "hello").hello
    if hello.protocol_version != VERSION:
        raise ProtocolViolation(
            f"it speaks protocol version {hello.protocol_version}, and this arena speaks version {VERSION}. "
            f"Generate its code from this arena's arena.proto, and put protocol_version {VERSION} in Hello"
        )
    return hello


def write_welcome(rules: HouseRules, limits: pb.Limits) -> bytes:
    welcome = pb.Welcome(protocol_version=VERSION, rules=rules_message(rules), limits=limits)
    return pb.PlayResponse(welcome=welcome).SerializeToString()


class Conversation:
    """Remembers what one process has been told, so that nothing is sent to it twice."""

    def __init__(self) -> None:
        self._batch_id = 0
        self._asked: list[int] = []
        self._told: dict[int, int] = {}

    def write_batch(
        self, decisions: Sequence[tuple[int, View]], endings: Sequence[tuple[int, View]], bank_seconds: float
    ) -> bytes:
        """The next batch, from pairs of a game's id and a view of it."""
        self._batch_id += 1
        self._asked = [game_id for game_id, _ in decisions]
        response = pb.PlayResponse(batch=pb.Batch(batch_id=self._batch_id, bank_seconds=bank_seconds))
        for game_id, view in decisions:
            self._add_events(self._add_decision(response.batch, game_id, view), view)
        for game_id, view in endings:
            ending = response.batch.endings.add(
                tricks_won=view.tricks_won, scores=view.scores, penalty=view.penalty, **_common(game_id, view)
            )
            self._add_events(ending, view)
            del self._told[game_id]
        return response.SerializeToString()

    def read_answers(self, data: bytes) -> list[Answer]:
        """An answer for each decision of the last batch, in order."""
        answers = _parse(data, "answers").answers
        if answers.batch_id != self._batch_id:
            raise ProtocolViolation(f"it answered batch {answers.batch_id} when asked batch {self._batch_id}")
        given: dict[int, Answer] = {}
        for answer in answers.answers:
            repeated = answer.game_id in given
            given[answer.game_id] = Answer(None, "", "two answers") if repeated else _read_answer(answer)
        return [given.get(game_id) or Answer(None, "", "no answer") for game_id in self._asked]

    def _add_decision(self, batch: pb.Batch, game_id: int, view: View) -> pb.Decision:
        decision = batch.decisions.add(
            kind=CODES[view.phase],
            seed=view.seed,
            dealer=CODES[view.dealer],
            turn_up=CARD_CODES[view.turn_up] if len(view.play_log) < 4 else None,
            hand=_codes(view.hand_mask),
            **_common(game_id, view),
        )
        if view.phase is Phase.PLAY:
            decision.legal_cards.extend(_codes(view.legal_mask))
            decision.leader = CODES[view.leader]
            decision.trick.extend([CARD_CODES[card] for card in view.trick])
            decision.tricks_won.extend(view.tricks_won)
        else:
            legal = decision.legal_calls if view.phase is Phase.CALL else decision.legal_trumps
            legal.extend([CODES[move] for move in view.legal])
        return decision

    def _add_events(self, message: pb.Decision | pb.Ending, view: View) -> None:
        add = message.events.add
        if message.game_id not in self._told:
            hand = view.hand_mask | sum(1 << card for seat, card in view.plays if seat is view.seat)
            dealt = pb.Dealt(hand=_codes(hand), turn_up=CARD_CODES[view.turn_up], seed=view.seed)
            add(seat=CODES[view.dealer], dealt=dealt)
        told = self._told.get(message.game_id, 0)
        for entry in view.call_log[told:]:
            add(seat=CODES[entry >> 6], call=CODES[entry & 63])
        before_play = len(view.call_log)
        if (
            view.trumps is not None
            and view.contract is not None
            and TERMS[view.contract].trumps is Trumps.NAMED
        ):
            before_play += 1
            if told < before_play:
                add(seat=CODES[view.declarers[0]], trumps=CODES[view.trumps])
        for entry in view.play_log[max(0, told - before_play) :]:
            add(seat=CODES[entry >> 6], card=CARD_CODES[entry & 63])
        self._told[message.game_id] = before_play + len(view.play_log)


def _codes(mask: int) -> list[Any]:
    return [CARD_CODES[card] for card in cards_in(mask)]


def _common(game_id: int, view: View) -> dict[str, Any]:
    return {
        "game_id": game_id,
        "seat": CODES[view.seat],
        "contract": None if view.contract is None else CODES[view.contract],
        "declarers": [CODES[seat] for seat in view.declarers],
        "trumps": None if view.trumps is None else CODES[view.trumps],
        "shown": [
            pb.Hand(seat=CODES[seat], cards=_codes(view.shown_masks[seat]))
            for seat in SEATS
            if view.shown_masks[seat]
        ],
    }


def _read_answer(answer: pb.Answer) -> Answer:
    note = answer.note[:MAX_NOTE_LENGTH]
    field = answer.WhichOneof("choice")
    if field is None:
        return Answer(None, note, "an answer with no call, trumps or card")
    code = getattr(answer, field)
    move = (CARD_OF if field == "card" else CALL_OF if field == "call" else SUIT_OF).get(code)
    return Answer(move, note, "" if move is not None else f"the unknown {field} number {code}")
