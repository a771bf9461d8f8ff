"""Writes the referee's batches. All that a bot is told comes from its views."""

from collections.abc import Sequence
from typing import Final

from mypy_extensions import i64

from arena.protocol import fields
from arena.protocol.codes import card_code
from arena.protocol.wire import Writer, zigzag
from arena.rules.calls import TERMS, Trumps
from arena.rules.masks import lowest
from arena.rules.members import CALLING, CONTRACTS, PLAYING
from arena.rules.view import View

_NAMES_TRUMPS: Final = tuple([TERMS[contract].trumps is Trumps.NAMED for contract in CONTRACTS])


def _names_trumps(contract: int) -> bool:
    return _NAMES_TRUMPS[contract]


class BatchWriter:
    """Remembers what one process has been told, so that no event is sent to it twice."""

    def __init__(self) -> None:
        self.asked: list[int] = []  # the games of the last batch
        self._out: Final = Writer()
        self._told: Final[list[int]] = []  # by game: how many events, counting the deal as one

    def write(
        self,
        batch_id: int,
        decisions: Sequence[tuple[int, View]],
        endings: Sequence[tuple[int, View]],
        bank_seconds: float,
        seconds: float,
    ) -> bytes:
        """From pairs of a game's id and a view of it."""
        out = self._out
        out.number(fields.BATCH_BATCH_ID, batch_id)
        self.asked = []
        for game_id, view in decisions:
            self.asked.append(game_id)
            self._decision(game_id, view)
        for game_id, view in endings:
            self._ending(game_id, view)
        out.double(fields.BATCH_BANK_SECONDS, bank_seconds)
        out.double(fields.BATCH_SECONDS, seconds)
        return out.take(fields.PLAY_RESPONSE_BATCH)

    def _decision(self, game_id: i64, view: View) -> None:
        out = self._out
        start = out.begin(fields.BATCH_DECISIONS)
        out.number(fields.DECISION_GAME_ID, game_id)
        out.member(fields.DECISION_KIND, view.phase)
        out.member(fields.DECISION_SEAT, view.seat)
        out.number(fields.DECISION_SEED, view.seed)
        out.member(fields.DECISION_DEALER, view.dealer)
        if len(view.play_log) < 4:
            out.number(fields.DECISION_TURN_UP, card_code(view.turn_up))
        self._cards(fields.DECISION_HAND, view.hand_mask)
        if view.phase is PLAYING:
            self._cards(fields.DECISION_LEGAL_CARDS, view.legal_mask)
            self._trick(view)
            self._tricks_won(fields.DECISION_TRICKS_WON, view)
        else:
            self._choices(
                fields.DECISION_LEGAL_CALLS if view.phase is CALLING else fields.DECISION_LEGAL_TRUMPS,
                view.legal_mask,
            )
        self._contract(view, fields.DECISION_CONTRACT, fields.DECISION_DECLARERS, fields.DECISION_TRUMPS)
        self._shown(fields.DECISION_SHOWN, view)
        self._news(fields.DECISION_EVENTS, game_id, view)
        out.end(start)

    def _ending(self, game_id: i64, view: View) -> None:
        out = self._out
        start = out.begin(fields.BATCH_ENDINGS)
        out.number(fields.ENDING_GAME_ID, game_id)
        out.member(fields.ENDING_SEAT, view.seat)
        self._news(fields.ENDING_EVENTS, game_id, view)
        self._told[game_id] = 0
        self._contract(view, fields.ENDING_CONTRACT, fields.ENDING_DECLARERS, fields.ENDING_TRUMPS)
        self._tricks_won(fields.ENDING_TRICKS_WON, view)
        scores = out.begin(fields.ENDING_SCORES)
        for score in view.scores:
            out.varint(zigzag(score))
        out.end(scores)
        self._shown(fields.ENDING_SHOWN, view)
        if view.penalty:
            out.number(fields.ENDING_PENALTY, zigzag(view.penalty))
        out.end(start)

    def _cards(self, field: i64, mask: i64) -> None:
        start = self._out.begin(field)
        while mask:
            self._out.varint(card_code(lowest(mask)))
            mask &= mask - 1
        self._out.end(start)

    def _choices(self, field: i64, mask: i64) -> None:
        start = self._out.begin(field)
        while mask:
            self._out.varint(lowest(mask) + 1)
            mask &= mask - 1
        self._out.end(start)

    def _trick(self, view: View) -> None:
        self._out.member(fields.DECISION_LEADER, view.leader)
        played = len(view.play_log)
        if played & 3:
            start = self._out.begin(fields.DECISION_TRICK)
            for index in range(played & ~3, played):
                self._out.varint(card_code(view.play_log[index] & 63))
            self._out.end(start)

    def _tricks_won(self, field: i64, view: View) -> None:
        start = self._out.begin(field)
        for seat in range(4):
            self._out.varint(view.tricks_of(seat))
        self._out.end(start)

    def _contract(self, view: View, contract: i64, declarers: i64, trumps: i64) -> None:
        if view.contract is not None:
            self._out.member(contract, view.contract)
        if view.declarers_mask:
            self._choices(declarers, view.declarers_mask)
        if view.trumps is not None:
            self._out.member(trumps, view.trumps)

    def _shown(self, field: i64, view: View) -> None:
        for seat, mask in enumerate(view.shown_masks):
            if mask:
                start = self._out.begin(field)
                self._out.member(fields.HAND_SEAT, seat)
                self._cards(fields.HAND_CARDS, mask)
                self._out.end(start)

    def _news(self, field: i64, game_id: i64, view: View) -> None:
        while len(self._told) <= game_id:
            self._told.append(0)
        told: i64 = self._told[game_id]
        if not told:
            self._deal(field, view)
        known: i64 = 1 + len(view.call_log)
        for index in range(max(0, told - 1), known - 1):
            self._event(field, view.call_log[index] >> 6, fields.EVENT_CALL, (view.call_log[index] & 63) + 1)
        if view.contract is not None and view.trumps is not None and _names_trumps(view.contract):
            known += 1
            if told < known:
                self._event(field, lowest(view.declarers_mask), fields.EVENT_TRUMPS, view.trumps + 1)
        for index in range(max(0, told - known), len(view.play_log)):
            self._event(
                field, view.play_log[index] >> 6, fields.EVENT_CARD, card_code(view.play_log[index] & 63)
            )
        self._told[game_id] = known + len(view.play_log)

    def _event(self, field: i64, seat: i64, action: i64, code: i64) -> None:
        start = self._out.begin(field)
        self._out.member(fields.EVENT_SEAT, seat)
        self._out.number(action, code)
        self._out.end(start)

    def _deal(self, field: i64, view: View) -> None:
        out, hand = self._out, view.hand_mask
        seat: int = view.seat
        for entry in view.play_log:
            if entry >> 6 == seat:
                hand |= 1 << (entry & 63)
        event = out.begin(field)
        out.member(fields.EVENT_SEAT, view.dealer)
        dealt = out.begin(fields.EVENT_DEALT)
        self._cards(fields.DEALT_HAND, hand)
        out.number(fields.DEALT_TURN_UP, card_code(view.turn_up))
        out.number(fields.DEALT_SEED, view.seed)
        out.end(dealt)
        out.end(event)
