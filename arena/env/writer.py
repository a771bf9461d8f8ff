"""Writes views as the bytes of observations. It is compiled, and knows nothing of NumPy."""

from typing import Final

from librt.strings import BytesWriter
from mypy_extensions import i64, u8

from arena.env.layout import (
    ACTIONS,
    ALL_PASS,
    CALLED,
    CONTRACT,
    DEALER,
    DECLARERS,
    FIRST_CALL,
    FIRST_SUIT,
    HAND,
    LEADER,
    OBSERVATION_SIZE,
    PASSED,
    PHASE,
    PLAYED,
    SHOWN,
    TRICK,
    TRICK_NUMBER,
    TRICKS_WON,
    TRUMPS,
    TURN_UP,
    VOIDS,
    WINNING,
)
from arena.rules.house import AllPass, Dealing, HouseRules
from arena.rules.masks import lowest
from arena.rules.members import CALLING, PLAYING
from arena.rules.tricks import NO_TRUMPS, beats
from arena.rules.view import View

_NO_ACTIONS: Final = bytes(ACTIONS)
_SUIT_OF: Final = bytes([card // 13 for card in range(52)])


class ObservationWriter:
    """Gathers the observations and the legal masks of a batch."""

    def __init__(self) -> None:
        self._observations: Final = BytesWriter()
        self._legal: Final = BytesWriter()
        self._rules = HouseRules()
        self._blank = _blank_for(self._rules)

    def take(self) -> tuple[bytes, bytes]:
        """What has been added. The writer is then empty."""
        taken = self._observations.getvalue(), self._legal.getvalue()
        self._observations.truncate(0)
        self._legal.truncate(0)
        return taken

    def add(self, view: View) -> None:
        if view.rules is not self._rules:
            self._rules, self._blank = view.rules, _blank_for(view.rules)
        out = self._observations
        start: i64 = len(out)
        # Members are turned into numbers by assignment, since `i64(member)` is a slow call into Python.
        seat: i64 = view.seat
        turn_up: i64 = view.turn_up
        phase: i64 = view.phase
        dealer: i64 = view.dealer
        out.write(self._blank)
        mark(out, start + HAND, view.hand_mask)
        out[start + TURN_UP + turn_up] = 1
        out[start + PHASE + phase] = 1
        out[start + DEALER + (dealer - seat & 3)] = 1
        _add_calls(out, start, seat, view.call_log)
        if view.contract is not None:
            contract: i64 = view.contract
            out[start + CONTRACT + contract] = 1
            _add_play(out, start, seat, view)
        first: i64 = 0 if view.phase is PLAYING else FIRST_CALL if view.phase is CALLING else FIRST_SUIT
        first += len(self._legal)
        self._legal.write(_NO_ACTIONS)
        mark(self._legal, first, view.legal_mask)


def mark(out: BytesWriter, start: i64, mask: i64) -> None:
    """Sets to 1 the byte for each bit of a mask."""
    while mask:
        out[start + lowest(mask)] = 1
        mask &= mask - 1


def _blank_for(rules: HouseRules) -> bytes:
    flags = [rules.all_pass == rule for rule in AllPass] + [rules.dealing == Dealing.SINGLY]
    stakes = [
        stake.to_bytes(3, "little")
        for stake in (rules.unit, rules.solo_stake, rules.overtrick, rules.undertrick)
    ]
    blank = bytes(ALL_PASS) + bytes(flags) + b"".join(stakes)
    assert len(blank) == OBSERVATION_SIZE
    return blank


def _add_calls(out: BytesWriter, start: i64, seat: i64, log: bytes) -> None:
    best: i64 = 0
    for index in range(i64(len(log))):
        entry: i64 = log[index]
        place, call = (entry >> 6) - seat & 3, entry & 63
        if call:
            out[start + CALLED + 9 * place + call - 1] = 1
            best = call
        else:
            out[start + PASSED + 10 * place + best] = 1


def _add_play(out: BytesWriter, start: i64, seat: i64, view: View) -> None:
    trumps: i64 = NO_TRUMPS
    if view.trumps is not None:
        trumps = view.trumps
        out[start + TRUMPS + trumps] = 1
    may_be_shown = trumps == NO_TRUMPS
    declarers: i64 = view.declarers_mask
    won: i64 = view.trick_counts
    for place in range(i64(4)):
        other = seat + place & 3
        out[start + DECLARERS + place] = u8(declarers >> other & 1)
        out[start + TRICKS_WON + place] = u8(won >> 4 * other & 15)
        if place and may_be_shown:
            mark(out, start + SHOWN + 52 * (place - 1), view.shown_masks[other])
    _add_cards(out, start, seat, view.play_log, trumps)


def _add_cards(out: BytesWriter, start: i64, seat: i64, log: bytes, trumps: i64) -> None:
    played: i64 = len(log)
    complete = played & ~3
    for index in range(played):
        entry: i64 = log[index]
        place, card = (entry >> 6) - seat & 3, entry & 63
        out[start + (PLAYED if index < complete else TRICK) + 52 * place + card] = 1
        out[start + TRICK_NUMBER + card] = u8((index >> 2) + 1)
        led: i64 = _SUIT_OF[i64(log[index & ~3]) & 63]
        # Nobody follows a suit after failing to, so this never undoes a void, and it needs no branch.
        out[start + VOIDS + 4 * place + led] = u8(_SUIT_OF[card] != led)
    if complete < played:
        best: i64 = log[complete]
        out[start + LEADER + ((best >> 6) - seat & 3)] = 1
        for index in range(complete + 1, played):
            if beats(log[index] & 63, best & 63, trumps):
                best = log[index]
        out[start + WINNING + ((best >> 6) - seat & 3)] = 1
