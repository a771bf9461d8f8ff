"""The auction. Seats and calls are plain numbers here, and sets of them are bit masks."""

from typing import Final

from mypy_extensions import mypyc_attr

from arena.rules.calls import Call

NOBODY: Final = -1

_PASS: Final = int(Call.PASS)
_PROPOSE: Final = int(Call.PROPOSE)
_ACCEPT: Final = int(Call.ACCEPT)
_SOLO_AND_UP: Final = (1 << len(Call)) - (1 << Call.SOLO)

_GOING_ROUND: Final = 0
_ELDEST_MAY_ACCEPT: Final = 1
_PROPOSER_MAY_AMEND: Final = 2


@mypyc_attr(serializable=True, acyclic=True)
class Auction:
    """Once `turn` is `NOBODY`, the seats in `holders` have won it with `standing`, unless all passed."""

    def __init__(self, dealer: int) -> None:
        self._eldest = (dealer + 1) % 4
        self._passed = 0
        self._proposer = NOBODY
        self._stage = _GOING_ROUND
        self.turn = self._eldest
        self.standing = _PASS
        self.holders = 0

    def legal(self) -> int:
        if self._stage == _ELDEST_MAY_ACCEPT:
            return 1 << _PASS | 1 << _ACCEPT
        calls = 1 << _PASS | _SOLO_AND_UP & -(2 << self.standing)
        if self._stage == _GOING_ROUND and self.standing == _PASS:
            calls |= 1 << _PROPOSE
        if self._stage == _GOING_ROUND and self.standing == _PROPOSE:
            calls |= 1 << _ACCEPT
        return calls

    def call(self, call: int) -> None:
        """Makes a call that the caller has found in `legal`."""
        seat = self.turn
        if call == _PASS:
            self._passed |= 1 << seat
        else:
            self.standing = call
            self.holders = 1 << seat | (self.holders if call == _ACCEPT else 0)
            if call == _PROPOSE:
                self._proposer = seat
        self.turn = self._next_to_speak(seat)

    def _next_to_speak(self, last: int) -> int:
        silent = self._passed | self.holders
        for step in range(1, 4):
            if not silent >> (last + step) % 4 & 1 and self._stage == _GOING_ROUND:
                return (last + step) % 4
        if self.standing != _PROPOSE:
            return NOBODY
        if self._stage == _GOING_ROUND and self._proposer != self._eldest:
            self._stage = _ELDEST_MAY_ACCEPT
            return self._eldest
        if self._stage != _PROPOSER_MAY_AMEND:
            self._stage = _PROPOSER_MAY_AMEND
            return self._proposer
        self.standing = _PASS
        self.holders = 0
        return NOBODY
