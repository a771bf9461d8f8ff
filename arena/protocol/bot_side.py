"""A bot's half of the conversation: views in, moves out.

It reads any valid encoding, and skips the fields, values and messages that it does not know.
"""

from collections.abc import Sequence
from typing import Final

from mypy_extensions import i64, mypyc_attr

from arena.protocol import MAX_NOTE_LENGTH, VERSION, fields
from arena.protocol.codes import card_code, card_number
from arena.protocol.metrics import sendable
from arena.protocol.wire import Reader, Writer, read, unzigzag
from arena.rules.calls import CALLS, Call
from arena.rules.cards import Card, Suit
from arena.rules.house import AllPass, Dealing, HouseRules
from arena.rules.logs import with_call, with_card
from arena.rules.members import CARDS, CONTRACTS, OVER, PHASES, SEATS, SUITS
from arena.rules.view import DEFAULT_DECISION_SECONDS, View

_KINDS_OF_DECISION: Final = 3
_CALLS: Final = len(CALLS)
_CONTRACTS: Final = len(CONTRACTS)
# The fields of an entry in any protobuf map.
_KEY: Final = 1
_VALUE: Final = 2


def write_hello(token: str = "") -> bytes:
    out = Writer()
    out.number(fields.HELLO_PROTOCOL_VERSION, VERSION)
    out.text(fields.HELLO_TOKEN, token)
    return out.take(fields.PLAY_REQUEST_HELLO)


def is_welcome(data: bytes) -> bool:
    return bool(_all_of(read(data), fields.PLAY_RESPONSE_WELCOME))


def read_welcome(data: bytes) -> HouseRules:
    given: dict[int, int] = {}
    for welcome in _all_of(read(data), fields.PLAY_RESPONSE_WELCOME):
        for rules in _all_of(welcome, fields.WELCOME_RULES):
            while rules.has_more:
                field = rules.field()
                if not rules.is_nested:
                    given[field] = rules.value
    usual = HouseRules()
    return HouseRules(
        given.get(fields.HOUSE_RULES_UNIT, 0),
        given.get(fields.HOUSE_RULES_SOLO_STAKE, 0),
        given.get(fields.HOUSE_RULES_OVERTRICK, 0),
        given.get(fields.HOUSE_RULES_UNDERTRICK, 0),
        dict(enumerate(list(AllPass), 1)).get(given.get(fields.HOUSE_RULES_ALL_PASS, 0), usual.all_pass),
        dict(enumerate(list(Dealing), 1)).get(given.get(fields.HOUSE_RULES_DEALING, 0), usual.dealing),
    )


def _all_of(message: Reader, wanted: int) -> list[Reader]:
    """A nested message, which may come in several parts."""
    parts = []
    while message.has_more:
        if message.field() == wanted and message.is_nested:
            parts.append(message.inside().copy())
    return parts


def _member(code: i64, count: i64) -> i64:
    """Which of so many seats, suits, calls or contracts a code stands for, or -1."""
    return code - 1 if 1 <= code <= count else -1


@mypyc_attr(acyclic=True)
class _Known:
    """What has been learned of one game. A bot may do as it likes with its views, so each is made anew."""

    def __init__(self) -> None:
        self.seed = 0
        self.dealer = 0
        self.turn_up = 0
        self.hand: i64 = 0
        self.call_log = b""
        self.play_log = b""

    def hear(self, event: Reader) -> None:
        seat = _member(event.look_ahead(fields.EVENT_SEAT), 4)
        while seat >= 0 and event.has_more:
            field = event.field()
            if event.is_nested:
                if field == fields.EVENT_DEALT:
                    self._take_cards(seat, event.inside())
            elif field == fields.EVENT_CARD and (card := card_number(event.value)) >= 0:
                self.play_log = with_card(self.play_log, seat, card)
                self.hand &= ~(1 << card)
            elif field == fields.EVENT_CALL and (call := _member(event.value, _CALLS)) >= 0:
                self.call_log = with_call(self.call_log, seat, call)

    def _take_cards(self, dealer: int, dealt: Reader) -> None:
        self.dealer = dealer
        while dealt.has_more:
            field = dealt.field()
            if field == fields.DEALT_HAND:
                self.hand |= _card_mask(dealt.inside())
            elif dealt.is_nested:
                continue
            elif field == fields.DEALT_TURN_UP:
                self.turn_up = max(0, card_number(dealt.value))
            elif field == fields.DEALT_SEED:
                self.seed = dealt.value

    def fill(self, view: View) -> View:
        view.seed, view.dealer, view.turn_up = self.seed, SEATS[self.dealer], CARDS[self.turn_up]
        view.hand_mask, view.call_log, view.play_log = self.hand, self.call_log, self.play_log
        return view


class Memory:
    """Adds each game's events to what went before, so that a bot is always given a whole view."""

    def __init__(self, rules: HouseRules) -> None:
        self._rules = rules
        self._out = Writer()
        self._games: dict[int, _Known] = {}
        self._batch_id = 0
        self._asked: list[int] = []

    def read_batch(self, data: bytes) -> tuple[list[View], list[View]]:
        """The views to decide, and the views of games that have ended."""
        self._asked, self._batch_id, decisions, endings = [], 0, [], []
        seconds = DEFAULT_DECISION_SECONDS
        for batch in _all_of(read(data), fields.PLAY_RESPONSE_BATCH):
            while batch.has_more:
                field = batch.field()
                if not batch.is_nested:
                    if field == fields.BATCH_BATCH_ID:
                        self._batch_id = batch.value
                    elif field == 0:
                        seconds = batch.double(fields.BATCH_SECONDS, otherwise=seconds)
                elif field == fields.BATCH_DECISIONS:
                    if (view := self._read_decision(batch.inside())) is not None:
                        decisions.append(view)
                elif (
                    field == fields.BATCH_ENDINGS and (view := self._read_ending(batch.inside())) is not None
                ):
                    endings.append(view)
        for decision in decisions:
            decision.seconds = seconds
        return decisions, endings

    def write_answers(self, views: list[View], moves: Sequence[object]) -> bytes:
        """The reply to the last batch. Anything that is not a move is sent as no choice, with a note."""
        out = self._out
        out.number(fields.ANSWERS_BATCH_ID, self._batch_id)
        for index, move in enumerate(moves):
            answer = out.begin(fields.ANSWERS_ANSWERS)
            out.number(fields.ANSWER_GAME_ID, self._asked[index])
            view = views[index]
            _write_choice(out, move, view.note)
            if view.metrics_if_any is not None:
                _write_metrics(out, view.metrics_if_any)
            out.end(answer)
        return out.take(fields.PLAY_REQUEST_ANSWERS)

    def _read_decision(self, message: Reader) -> View | None:
        """A decision of a kind that is not known cannot be answered, and is left out."""
        game_id = message.look_ahead(fields.DECISION_GAME_ID)
        known = self._games.get(game_id)
        if known is None:
            known = self._games[game_id] = _Known()
        view = self._blank_view()
        seat: i64 = -1
        kind: i64 = -1
        tricks: i64 = 1
        while message.has_more:
            field = message.field()
            if field == fields.DECISION_LEGAL_CARDS:
                view.legal_mask |= _card_mask(message.inside())
            elif field == fields.DECISION_TRICKS_WON:
                tricks = _count_tricks(view, message.inside(), tricks)
            elif field == fields.DECISION_DECLARERS:
                view.declarers_mask |= _mask(message.inside(), 4)
            elif field == fields.DECISION_LEGAL_CALLS:
                view.legal_mask |= _mask(message.inside(), _CALLS)
            elif field == fields.DECISION_LEGAL_TRUMPS:
                view.legal_mask |= _mask(message.inside(), 4)
            elif message.is_nested:
                if field == fields.DECISION_EVENTS:
                    known.hear(message.inside())
                elif field == fields.DECISION_SHOWN:
                    _show(view, message.inside())
            elif field == fields.DECISION_SEAT:
                seat = _member(message.value, 4)
            elif field == fields.DECISION_KIND:
                kind = _member(message.value, _KINDS_OF_DECISION)
            elif field == fields.DECISION_CONTRACT:
                _set_contract(view, message.value)
            elif field == fields.DECISION_TRUMPS:
                _set_trumps(view, message.value)
        if seat < 0 or kind < 0:
            return None
        view.seat, view.phase = SEATS[seat], PHASES[kind]
        self._asked.append(game_id)
        return known.fill(view)

    def _read_ending(self, message: Reader) -> View | None:
        known = self._games.pop(message.look_ahead(fields.ENDING_GAME_ID), None) or _Known()
        view, scores = self._blank_view(), []
        seat: i64 = -1
        tricks: i64 = 1
        while message.has_more:
            field = message.field()
            if field == fields.ENDING_DECLARERS:
                view.declarers_mask |= _mask(message.inside(), 4)
            elif field == fields.ENDING_TRICKS_WON:
                tricks = _count_tricks(view, message.inside(), tricks)
            elif field == fields.ENDING_SCORES:
                numbers = message.inside()
                while numbers.has_more:
                    scores.append(unzigzag(numbers.varint()))
            elif message.is_nested:
                if field == fields.ENDING_EVENTS:
                    known.hear(message.inside())
                elif field == fields.ENDING_SHOWN:
                    _show(view, message.inside())
            elif field == fields.ENDING_SEAT:
                seat = _member(message.value, 4)
            elif field == fields.ENDING_CONTRACT:
                _set_contract(view, message.value)
            elif field == fields.ENDING_TRUMPS:
                _set_trumps(view, message.value)
            elif field == fields.ENDING_PENALTY:
                view.penalty = unzigzag(message.value)
        if seat < 0:
            return None
        view.seat, view.phase, view.scores = SEATS[seat], OVER, tuple(scores)
        return known.fill(view)

    def _blank_view(self) -> View:
        return View(self._rules, SEATS[0], 0, SEATS[0], CARDS[0])


def _set_contract(view: View, code: i64) -> None:
    contract = _member(code, _CONTRACTS)
    view.contract = None if contract < 0 else CONTRACTS[contract]


def _set_trumps(view: View, code: i64) -> None:
    suit = _member(code, 4)
    view.trumps = None if suit < 0 else SUITS[suit]


def _card_mask(codes: Reader) -> i64:
    mask: i64 = 0
    while codes.has_more:
        if (card := card_number(codes.varint())) >= 0:
            mask |= 1 << card
    return mask


def _mask(codes: Reader, count: i64) -> i64:
    """Of seats, calls or suits."""
    mask: i64 = 0
    while codes.has_more:
        if (member := _member(codes.varint(), count)) >= 0:
            mask |= 1 << member
    return mask


def _count_tricks(view: View, tricks: Reader, weight: i64) -> i64:
    """Each seat has four bits. A list may come in parts, so this returns the weight of the next seat's."""
    counts: i64 = view.trick_counts
    while tricks.has_more and weight < 1 << 16:
        counts += (tricks.varint() & 15) * weight
        weight <<= 4
    view.trick_counts = counts
    return weight


def _show(view: View, hand: Reader) -> None:
    masks, seat = list(view.shown_masks), _member(hand.look_ahead(fields.HAND_SEAT), 4)
    while seat >= 0 and hand.has_more:
        if hand.field() == fields.HAND_CARDS:
            masks[seat] |= _card_mask(hand.inside())
    view.shown_masks = tuple(masks)


def _write_metrics(out: Writer, given: object) -> None:
    for name, value in sendable(given).items():
        entry = out.begin(fields.ANSWER_METRICS)
        out.text(_KEY, name)
        out.double(_VALUE, value)
        out.end(entry)


def _write_choice(out: Writer, move: object, note: object) -> None:
    if type(move) is Card:
        out.number(fields.ANSWER_CARD, card_code(move))
    elif type(move) is Call:
        out.member(fields.ANSWER_CALL, move)
    elif type(move) is Suit:
        out.member(fields.ANSWER_TRUMPS, move)
    elif move is not None or not note:
        note = f"the bot returned {move!r}, which is not a Call, a Suit or a Card"
    if note:
        out.text(fields.ANSWER_NOTE, str(note)[:MAX_NOTE_LENGTH])
