"""What one seat knows. `Game.view` makes it, and a bot decides from it."""

from collections.abc import Sequence
from random import Random
from typing import Any, Final, TypeVar

from mypy_extensions import i64, mypyc_attr

from arena.rules.calls import Call, Contract, Move, Phase, Role
from arena.rules.cards import Card, Seat, Suit, hand_text
from arena.rules.house import HouseRules
from arena.rules.masks import PACK, SUIT_MASKS, cards_in, seats_in
from arena.rules.members import CALLING, CALLS, CARDS, NAMING_TRUMPS, PLAYING, SEATS, SUITS
from arena.rules.settlement import role_of
from arena.rules.tricks import Trick, complete_tricks, winning_index

_T = TypeVar("_T")
_CALL_COUNT: Final = len(CALLS)
_WORD: Final = 0xFFFFFFFF
_NONE_EACH: Final[tuple[int, ...]] = tuple([0] * 4)
DEFAULT_DECISION_SECONDS: Final = 0.1


@mypyc_attr(serializable=True, acyclic=True)
class View:
    """A seat's own cards and all that it has seen, at one moment of a game.

    Attributes that end in `_mask` or `_log` are the compact forms behind the properties. A mask has a
    bit for each card, call or suit, and a log has the byte `seat << 6 | move` for each move.
    """

    # These defaults also serve a view that was pickled before it had them.
    seconds: float = DEFAULT_DECISION_SECONDS  # the CPU time that this decision may use
    metrics_if_any: object = None

    def __init__(self, rules: HouseRules, seat: Seat, seed: int, dealer: Seat, turn_up: Card) -> None:
        self.rules = rules
        self.seat = seat
        self.seed = seed
        self.dealer = dealer
        self.turn_up = turn_up
        self.phase: Phase = CALLING
        self.contract: Contract | None = None
        self.trumps: Suit | None = None
        self.scores = _NONE_EACH
        self.penalty = 0
        self.note: object = ""  # a bot may set this, and it is stored with the decision
        self.hand_mask = 0
        self.legal_mask = 0
        self.declarers_mask = 0
        self.trick_counts = 0  # four bits for each seat
        self.shown_masks = _NONE_EACH
        self.call_log = b""
        self.play_log = b""
        self._draws = 0
        self._rng: Random | None = None

    def __repr__(self) -> str:
        return (
            f"<View of {self.seat} at move {self.move_number}: {self.phase}, holding {hand_text(self.hand)}>"
        )

    @property
    def metrics(self) -> Any:
        """A dict, in which a bot may put named numbers to be stored with the decision."""
        if self.metrics_if_any is None:
            self.metrics_if_any = {}
        return self.metrics_if_any

    @metrics.setter
    def metrics(self, numbers: Any) -> None:
        self.metrics_if_any = numbers

    @property
    def hand(self) -> list[Card]:
        """Spades, hearts, diamonds, clubs, each from low to high."""
        return cards_in(self.hand_mask)

    def holding(self, suit: Suit) -> list[Card]:
        """The hand's cards of one suit, from low to high."""
        return cards_in(self.hand_mask & SUIT_MASKS[suit])

    @property
    def longest_suit(self) -> Suit:
        """Ties go in the order spades, hearts, diamonds, clubs."""
        lengths = [len(self.holding(suit)) for suit in SUITS]
        return SUITS[lengths.index(max(lengths))]

    @property
    def legal_calls(self) -> list[Call]:
        """Lowest first, beginning with a pass."""
        if self.phase is not CALLING:
            return []
        return [CALLS[call] for call in range(_CALL_COUNT) if self.legal_mask >> call & 1]

    @property
    def legal_cards(self) -> list[Card]:
        return cards_in(self.legal_mask) if self.phase is PLAYING else []

    @property
    def legal(self) -> Sequence[Move]:
        """The legal calls, suits or cards, whichever are asked for."""
        if self.phase is NAMING_TRUMPS:
            return SUITS if self.legal_mask else ()
        return self.legal_calls if self.phase is CALLING else self.legal_cards

    @property
    def calls(self) -> list[tuple[Seat, Call]]:
        return [(SEATS[entry >> 6], CALLS[entry & 63]) for entry in self.call_log]

    @property
    def plays(self) -> list[tuple[Seat, Card]]:
        """Every card played so far."""
        return [(SEATS[entry >> 6], CARDS[entry & 63]) for entry in self.play_log]

    @property
    def trick(self) -> list[Card]:
        """The cards of the trick in progress, from the lead onwards."""
        return [CARDS[entry & 63] for entry in self.play_log[len(self.play_log) & ~3 :]]

    @property
    def leader(self) -> Seat:
        """Who led to the trick in progress, or this seat if nobody has."""
        start = len(self.play_log) & ~3
        return SEATS[self.play_log[start] >> 6] if start < len(self.play_log) else self.seat

    @property
    def winning(self) -> tuple[Seat, Card] | None:
        """Who is winning the trick in progress, and with what."""
        trick = self.trick
        if not trick:
            return None
        index = winning_index(trick, self.trumps)
        return SEATS[(self.leader + index) % 4], trick[index]

    @property
    def tricks(self) -> list[Trick]:
        """The complete tricks."""
        return complete_tricks(self.play_log, self.trumps)

    @property
    def tricks_won(self) -> tuple[int, ...]:
        """By N, E, S and W."""
        return tuple([self.tricks_of(seat) for seat in range(4)])

    def tricks_of(self, seat: int) -> int:
        return self.trick_counts >> 4 * seat & 15

    @property
    def declarers(self) -> tuple[Seat, ...]:
        return seats_in(self.declarers_mask)

    @property
    def role(self) -> Role:
        """This seat's part, once the auction is over."""
        return role_of(self.seat, self.declarers)

    @property
    def allies(self) -> list[Seat]:
        """The other seats on this one's side."""
        if not self.declarers:
            return []
        declaring = self.seat in self.declarers
        return [seat for seat in SEATS if seat is not self.seat and (seat in self.declarers) == declaring]

    @property
    def shown(self) -> dict[Seat, list[Card]]:
        """The other hands that are face up."""
        return {seat: cards_in(self.shown_masks[seat]) for seat in SEATS if self.shown_masks[seat]}

    @property
    def outstanding_mask(self) -> int:
        mask = PACK & ~self.hand_mask
        for entry in self.play_log:
            mask &= ~(1 << (entry & 63))
        return mask

    @property
    def outstanding(self) -> list[Card]:
        """The cards that the other three still hold between them."""
        return cards_in(self.outstanding_mask)

    def is_void(self, seat: Seat, suit: Suit) -> bool:
        """Whether a seat has failed to follow a suit, and so has none of it."""
        log = self.play_log
        player, wanted = int(seat), int(suit)
        for index in range(len(log)):
            led = (log[index & ~3] & 63) // 13
            if log[index] >> 6 == player and led == wanted and (log[index] & 63) // 13 != led:
                return True
        return False

    @property
    def move_number(self) -> int:
        """How many calls and cards have gone before."""
        return len(self.call_log) + len(self.play_log)

    def random(self) -> float:
        """A number from 0 up to 1. The same seat of the same game draws the same ones at the same move."""
        self._draws += 1
        state = _scramble(self.seed & _WORD ^ _scramble(self._draws << 7 | self._moment()))
        return float(_scramble(state ^ self.seed >> 32)) / (_WORD + 1.0)

    def choice(self, options: Sequence[_T]) -> _T:
        """One of the options, drawn by `random`."""
        return options[int(self.random() * len(options))]

    @property
    def rng(self) -> Random:
        """A full generator that repeats as `random` does, but takes some microseconds to make."""
        if self._rng is None:
            self._rng = Random(self.seed << 7 | self._moment())
        return self._rng

    def _moment(self) -> int:
        """Differs for every decision of a game. The naming of trumps and the first lead share a number."""
        return self.move_number + (1 if self.phase is PLAYING else 0)


def _scramble(word: i64) -> i64:
    """A 32-bit integer hash: two rounds of shift, xor and multiply."""
    word &= _WORD
    word = (word ^ word >> 16) * 0x45D9F3B & _WORD
    word = (word ^ word >> 16) * 0x45D9F3B & _WORD
    return word ^ word >> 16
