"""A bot's half of the conversation: views in, moves out."""

from collections.abc import Sequence

from mypy_extensions import i64, mypyc_attr

from arena.protocol import MAX_NOTE_LENGTH, VERSION, fields
from arena.protocol.codes import card_code, card_number
from arena.protocol.wire import Reader, Writer, read, unzigzag
from arena.rules.calls import Call
from arena.rules.cards import Card, Suit
from arena.rules.house import AllPass, Dealing, HouseRules
from arena.rules.logs import with_call, with_card
from arena.rules.members import CARDS, CONTRACTS, OVER, PHASES, SEATS, SUITS
from arena.rules.view import View


def write_hello(token: str = "") -> bytes:
    out = Writer()
    out.number(fields.HELLO_PROTOCOL_VERSION, VERSION)
    out.text(fields.HELLO_TOKEN, token)
    return out.take(fields.PLAY_REQUEST_HELLO)


def read_welcome(data: bytes) -> HouseRules:
    rules, given = _find(_find(read(data), fields.PLAY_RESPONSE_WELCOME), fields.WELCOME_RULES), {}
    while rules.has_more:
        field = rules.field()
        given[field] = rules.value
    return HouseRules(
        given[fields.HOUSE_RULES_UNIT],
        given[fields.HOUSE_RULES_SOLO_STAKE],
        given.get(fields.HOUSE_RULES_OVERTRICK, 0),
        given.get(fields.HOUSE_RULES_UNDERTRICK, 0),
        list(AllPass)[given[fields.HOUSE_RULES_ALL_PASS] - 1],
        list(Dealing)[given[fields.HOUSE_RULES_DEALING] - 1],
    )


def _find(message: Reader, wanted: int) -> Reader:
    """A nested field, which is empty if it is not there."""
    while message.has_more:
        if message.field() == wanted:
            return message.inside()
    return read(b"")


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
        seat: i64 = 0
        while event.has_more:
            field = event.field()
            if field == fields.EVENT_SEAT:
                seat = event.value - 1
            elif field == fields.EVENT_CARD:
                card = card_number(event.value)
                self.play_log = with_card(self.play_log, seat, card)
                self.hand &= ~(1 << card)
            elif field == fields.EVENT_CALL:
                self.call_log = with_call(self.call_log, seat, event.value - 1)
            elif field == fields.EVENT_DEALT:
                self._take_cards(seat, event.inside())

    def _take_cards(self, dealer: int, dealt: Reader) -> None:
        self.dealer = dealer
        while dealt.has_more:
            field = dealt.field()
            if field == fields.DEALT_HAND:
                self.hand = _card_mask(dealt.inside())
            elif field == fields.DEALT_TURN_UP:
                self.turn_up = card_number(dealt.value)
            elif field == fields.DEALT_SEED:
                self.seed = dealt.value

    def fill(self, view: View) -> View:
        view.seed, view.dealer, view.turn_up = self.seed, SEATS[self.dealer], CARDS[self.turn_up]
        view.hand_mask, view.call_log, view.play_log = self.hand, self.call_log, self.play_log
        return view


class Memory:
    """Adds each game's events to what went before, so that a bot is always given a whole view.

    The referee writes a game's id before the rest of its message, and an event's seat before its action.
    """

    def __init__(self, rules: HouseRules) -> None:
        self._rules = rules
        self._out = Writer()
        self._games: list[_Known | None] = []  # by id
        self._batch_id = 0
        self._asked: list[int] = []

    def read_batch(self, data: bytes) -> tuple[list[View], list[View]]:
        """The views to decide, and the views of games that have ended."""
        batch = _find(read(data), fields.PLAY_RESPONSE_BATCH)
        self._asked, decisions, endings = [], [], []
        while batch.has_more:
            field = batch.field()
            if field == fields.BATCH_DECISIONS:
                decisions.append(self._read_decision(batch.inside()))
            elif field == fields.BATCH_ENDINGS:
                endings.append(self._read_ending(batch.inside()))
            elif field == fields.BATCH_BATCH_ID:
                self._batch_id = batch.value
        return decisions, endings

    def write_answers(self, views: list[View], moves: Sequence[object]) -> bytes:
        """The reply to the last batch. Anything that is not a move is sent as no choice, with a note."""
        out = self._out
        out.number(fields.ANSWERS_BATCH_ID, self._batch_id)
        for index, move in enumerate(moves):
            answer = out.begin(fields.ANSWERS_ANSWERS)
            out.number(fields.ANSWER_GAME_ID, self._asked[index])
            _write_choice(out, move, views[index].note)
            out.end(answer)
        return out.take(fields.PLAY_REQUEST_ANSWERS)

    def _game(self, game_id: i64) -> _Known:
        while len(self._games) <= game_id:
            self._games.append(None)
        known = self._games[game_id]
        if known is None:
            known = self._games[game_id] = _Known()
        return known

    def _read_decision(self, message: Reader) -> View:
        message.field()
        known = self._game(message.value)
        self._asked.append(message.value)
        view = self._blank_view()
        while message.has_more:
            field = message.field()
            if field == fields.DECISION_EVENTS:
                known.hear(message.inside())
            elif field == fields.DECISION_SEAT:
                view.seat = SEATS[message.value - 1]
            elif field == fields.DECISION_KIND:
                view.phase = PHASES[message.value - 1]
            elif field == fields.DECISION_LEGAL_CARDS:
                view.legal_mask = _card_mask(message.inside())
            elif field == fields.DECISION_TRICKS_WON:
                view.trick_counts = _trick_counts(message.inside())
            elif field == fields.DECISION_CONTRACT:
                view.contract = CONTRACTS[message.value - 1]
            elif field == fields.DECISION_DECLARERS:
                view.declarers_mask = _mask(message.inside())
            elif field == fields.DECISION_TRUMPS:
                view.trumps = SUITS[message.value - 1]
            elif field in (fields.DECISION_LEGAL_CALLS, fields.DECISION_LEGAL_TRUMPS):
                view.legal_mask = _mask(message.inside())
            elif field == fields.DECISION_SHOWN:
                _show(view, message.inside())
        return known.fill(view)

    def _read_ending(self, message: Reader) -> View:
        message.field()
        known = self._game(message.value)
        self._games[message.value] = None
        view = self._blank_view()
        view.phase = OVER
        while message.has_more:
            field = message.field()
            if field == fields.ENDING_EVENTS:
                known.hear(message.inside())
            elif field == fields.ENDING_SEAT:
                view.seat = SEATS[message.value - 1]
            elif field == fields.ENDING_CONTRACT:
                view.contract = CONTRACTS[message.value - 1]
            elif field == fields.ENDING_DECLARERS:
                view.declarers_mask = _mask(message.inside())
            elif field == fields.ENDING_TRUMPS:
                view.trumps = SUITS[message.value - 1]
            elif field == fields.ENDING_TRICKS_WON:
                view.trick_counts = _trick_counts(message.inside())
            elif field == fields.ENDING_SCORES:
                scores = message.inside()
                view.scores = tuple([unzigzag(scores.varint()) for _ in range(4)])
            elif field == fields.ENDING_PENALTY:
                view.penalty = unzigzag(message.value)
            elif field == fields.ENDING_SHOWN:
                _show(view, message.inside())
        return known.fill(view)

    def _blank_view(self) -> View:
        return View(self._rules, SEATS[0], 0, SEATS[0], CARDS[0])


def _card_mask(codes: Reader) -> i64:
    mask: i64 = 0
    while codes.has_more:
        mask |= 1 << card_number(codes.varint())
    return mask


def _mask(codes: Reader) -> i64:
    """Of seats, calls or suits."""
    mask: i64 = 0
    while codes.has_more:
        mask |= 1 << codes.varint() - 1
    return mask


def _trick_counts(tricks: Reader) -> i64:
    return tricks.varint() | tricks.varint() << 4 | tricks.varint() << 8 | tricks.varint() << 12


def _show(view: View, hand: Reader) -> None:
    masks, seat = list(view.shown_masks), 0
    while hand.has_more:
        field = hand.field()
        if field == fields.HAND_SEAT:
            seat = hand.value - 1
        elif field == fields.HAND_CARDS:
            masks[seat] = _card_mask(hand.inside())
    view.shown_masks = tuple(masks)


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
