"""A bot's half of the conversation: views in, moves out."""

from collections.abc import Sequence

from arena.protocol import MAX_NOTE_LENGTH, VERSION
from arena.protocol import arena_pb2 as pb
from arena.protocol.codes import CARD_CODES, CARD_OF, CODES, CONTRACT_OF, SEAT_OF, SUIT_OF, read_rules
from arena.rules import Call, Card, HouseRules, Phase, Suit, View
from arena.rules.cards import mask_of


def write_hello(token: str = "") -> bytes:
    return pb.PlayRequest(hello=pb.Hello(protocol_version=VERSION, token=token)).SerializeToString()


def read_welcome(data: bytes) -> HouseRules:
    return read_rules(pb.PlayResponse.FromString(data).welcome.rules)


class Memory:
    """Adds each game's events to what went before, so that a bot is always given a whole view."""

    def __init__(self, rules: HouseRules) -> None:
        self._rules = rules
        self._games: dict[int, View] = {}
        self._batch_id = 0
        self._asked: list[int] = []

    def read_batch(self, data: bytes) -> tuple[list[View], list[View]]:
        """The views to decide, and the views of games that have ended."""
        batch = pb.PlayResponse.FromString(data).batch
        self._batch_id = batch.batch_id
        self._asked = [decision.game_id for decision in batch.decisions]
        decisions, endings = [], []
        for decision in batch.decisions:
            view = self._advance(decision)
            view.phase = Phase(decision.kind - 1)
            if view.phase is Phase.PLAY:
                view.legal_mask = mask_of([CARD_OF[code] for code in decision.legal_cards])
            else:
                view.legal_mask = mask_of(
                    [code - 1 for code in decision.legal_calls or decision.legal_trumps]
                )
            decisions.append(view)
        for ending in batch.endings:
            view = self._advance(ending)
            view.phase = Phase.OVER
            view.scores = tuple(ending.scores)
            view.penalty = ending.penalty
            del self._games[ending.game_id]
            endings.append(view)
        return decisions, endings

    def write_answers(self, views: Sequence[View], moves: Sequence[object]) -> bytes:
        """The reply to the last batch. Anything that is not a move is sent as no choice, with a note."""
        request = pb.PlayRequest(answers=pb.Answers(batch_id=self._batch_id))
        for game_id, view, move in zip(self._asked, views, moves, strict=True):
            answer = request.answers.answers.add(game_id=game_id)
            note = view.note
            if type(move) is Card:
                answer.card = CARD_CODES[move]
            elif type(move) is Call:
                answer.call = CODES[move]
            elif type(move) is Suit:
                answer.trumps = CODES[move]
            elif move is not None or not note:
                note = f"the bot returned {move!r}, which is not a Call, a Suit or a Card"
            if note:
                answer.note = str(note)[:MAX_NOTE_LENGTH].encode(errors="replace").decode()
        return request.SerializeToString()

    def _advance(self, message: pb.Decision | pb.Ending) -> View:
        seat = SEAT_OF[message.seat]
        last = self._games.get(message.game_id)
        if last is None:
            first = message.events[0]
            last = View(
                self._rules, seat, first.dealt.seed, SEAT_OF[first.seat], CARD_OF[first.dealt.turn_up]
            )
            last.hand_mask = mask_of([CARD_OF[code] for code in first.dealt.hand])
        view = self._games[message.game_id] = View(self._rules, seat, last.seed, last.dealer, last.turn_up)
        view.hand_mask, view.call_log, view.play_log = last.hand_mask, last.call_log, last.play_log
        for event in message.events:
            if event.card:
                card = CARD_OF[event.card]
                view.play_log += bytes([event.seat - 1 << 6 | card])
                view.hand_mask &= ~(1 << card)
            elif event.call:
                view.call_log += bytes([event.seat - 1 << 6 | event.call - 1])
        view.contract = CONTRACT_OF.get(message.contract)
        view.declarers = tuple([SEAT_OF[code] for code in message.declarers])
        view.trumps = SUIT_OF.get(message.trumps)
        view.tricks_won = tuple(message.tricks_won) or (0, 0, 0, 0)
        if message.shown:
            masks = [0, 0, 0, 0]
            for hand in message.shown:
                masks[SEAT_OF[hand.seat]] = mask_of([CARD_OF[code] for code in hand.cards])
            view.shown_masks = tuple(masks)
        return view
