"""One game, from the deal to the settlement."""

from typing import Final

from mypy_extensions import mypyc_attr

from arena.rules.auction import NOBODY, Auction
from arena.rules.calls import TERMS, Call, Contract, IllegalMove, Phase, Trumps
from arena.rules.cards import Card, Seat, Suit
from arena.rules.dealing import Deal
from arena.rules.finished import FinishedGame
from arena.rules.house import AllPass, HouseRules
from arena.rules.logs import with_call, with_card
from arena.rules.masks import PACK, SUIT_MASKS, cards_in, lowest, seats_in
from arena.rules.members import CALLING, CALLS, CARDS, CONTRACTS, NAMING_TRUMPS, OVER, PLAYING, SEATS, SUITS
from arena.rules.settlement import settle
from arena.rules.tricks import NO_TRUMPS, beats
from arena.rules.view import View

_ALL_SUITS: Final = 0b1111
_ASKS_FOR: Final = {CALLING: Call, NAMING_TRUMPS: Suit, PLAYING: Card}


@mypyc_attr(serializable=True, acyclic=True)
class Game:
    """Ask whose `turn` it is, give that seat its `view`, `apply` the answer, and repeat until `is_over`."""

    def __init__(self, deal: Deal, rules: HouseRules, seeds: tuple[int, ...] = (0, 0, 0, 0)) -> None:
        self.deal = deal
        self.rules = rules
        self.phase: Phase = CALLING
        self._dealer = deal.dealer
        self._turn_up = deal.turn_up
        # With thousands of games in flight, each list that a game points to is a wait for memory.
        self._seeds = (seeds[0], seeds[1], seeds[2], seeds[3])
        self._unplayed = PACK
        self._east_or_west = deal.masks[1] | deal.masks[3]
        self._south_or_west = deal.masks[2] | deal.masks[3]
        self._auction = Auction(deal.dealer)
        self._turn = self._auction.turn
        self._legal = self._auction.legal()
        self._call_log = b""
        self._play_log = b""
        self._contract: Contract | None = None
        self._declarers = 0
        self._trumps = NO_TRUMPS
        self._is_misere = False
        self._names_trumps = False
        self._fatal_winners = 0  # the seats that end the game by winning a trick
        self._trick_counts = 0  # four bits for each seat
        self._scores: tuple[int, ...] = ()
        self._suit_led = 0
        self._best_card = 0
        self._best_seat = 0

    @property
    def is_over(self) -> bool:
        return self.phase is OVER

    @property
    def turn(self) -> Seat:
        return SEATS[self._turn]

    @property
    def moves_made(self) -> int:
        """The index that the next move will have in `FinishedGame.moves`."""
        named = self._names_trumps and self._trumps != NO_TRUMPS
        return len(self._call_log) + int(named) + len(self._play_log)

    def view(self, seat: Seat) -> View:
        """All that a seat may see or remember, and nothing else. Bots hear of the game through this alone."""
        index: int = seat
        north, east, south, west = self._seeds
        seed = (west if index & 1 else south) if index & 2 else (east if index & 1 else north)
        view = View(self.rules, seat, seed, self._dealer, self._turn_up)
        view.phase = self.phase
        view.contract = self._contract
        view.declarers_mask = self._declarers
        view.trumps = None if self._trumps == NO_TRUMPS else SUITS[self._trumps]
        view.trick_counts = self._trick_counts
        if self.phase is OVER:
            view.scores = self._scores
        view.hand_mask = self._hand(index)
        view.legal_mask = self._legal if index == self._turn else 0
        view.call_log = self._call_log
        view.play_log = self._play_log
        if self._is_misere:
            caller = SEATS[lowest(self._declarers)]
            if seat is caller and view.tricks_of(caller):
                view.shown_masks = tuple([0 if other is seat else self._hand(other) for other in SEATS])
            elif seat is not caller and self._contract is Contract.OPEN_MISERE and len(self._play_log) >= 4:
                view.shown_masks = tuple([self._hand(other) if other is caller else 0 for other in SEATS])
        return view

    def apply(self, move: object) -> None:
        """Makes a move for the seat whose turn it is, or raises `IllegalMove` and changes nothing."""
        if self.phase is PLAYING and type(move) is Card:
            self._check(move)
            self._play(move)
        elif self.phase is CALLING and type(move) is Call:
            self._check(move)
            self._call(move)
        elif self.phase is NAMING_TRUMPS and type(move) is Suit:
            self._begin_play(move)
        elif self.phase is OVER:
            raise IllegalMove(f"{move} comes after the game is over")
        else:
            wanted = _ASKS_FOR[self.phase].__name__.lower()
            raise IllegalMove(f"{self.turn} must choose a {wanted}, not {move!r}")

    def copy(self) -> "Game":
        """A separate game in the same position."""
        twin = Game(self.deal, self.rules, self._seeds)
        if self.phase is CALLING:
            for entry in self._call_log:
                twin._call(entry & 63)
            return twin
        twin.phase, twin._auction, twin._turn, twin._legal = (
            self.phase,
            self._auction,
            self._turn,
            self._legal,
        )
        twin._call_log, twin._play_log, twin._unplayed = self._call_log, self._play_log, self._unplayed
        twin._contract, twin._declarers, twin._trumps = self._contract, self._declarers, self._trumps
        twin._is_misere, twin._names_trumps = self._is_misere, self._names_trumps
        twin._fatal_winners, twin._trick_counts, twin._scores = (
            self._fatal_winners,
            self._trick_counts,
            self._scores,
        )
        twin._suit_led, twin._best_card, twin._best_seat = self._suit_led, self._best_card, self._best_seat
        return twin

    def finished(self) -> FinishedGame:
        if self.phase is not OVER or self._contract is None:
            raise ValueError("the game is not over")
        return FinishedGame(
            self.rules,
            self.deal,
            self._call_log,
            self._contract,
            seats_in(self._declarers),
            None if self._trumps == NO_TRUMPS else SUITS[self._trumps],
            self._play_log,
            self._tricks_won(),
            self._scores,
        )

    def _hand(self, seat: int) -> int:
        cards = self._unplayed & (self._east_or_west if seat & 1 else ~self._east_or_west)
        return cards & (self._south_or_west if seat & 2 else ~self._south_or_west)

    def _check(self, move: int) -> None:
        if self._legal >> move & 1:
            return
        if self.phase is CALLING:
            legal = ", ".join([str(call) for call in self.view(self.turn).legal_calls])
            raise IllegalMove(f"{self.turn} cannot call {CALLS[move]}; the legal calls are {legal}")
        if not self._hand(self._turn) >> move & 1:
            raise IllegalMove(f"{self.turn} does not hold {CARDS[move]}")
        held = " ".join([str(card) for card in cards_in(self._legal)])
        led = SUITS[self._suit_led].name.lower()
        raise IllegalMove(
            f"{self.turn} revokes with {CARDS[move]}: {led} were led, and {self.turn} holds {held}"
        )

    def _call(self, call: int) -> None:
        auction = self._auction
        self._call_log = with_call(self._call_log, self._turn, call)
        auction.call(call)
        if auction.turn != NOBODY:
            self._turn = auction.turn
            self._legal = auction.legal()
            return
        self._declarers = auction.holders
        if auction.holders:
            self._contract = CONTRACTS[auction.standing]
        elif self.rules.all_pass is AllPass.REDEAL:
            self._contract = Contract.PASSED_OUT
            self._end(self._contract)
            return
        else:
            self._contract = Contract.GENERAL_MISERE
        self._is_misere = self._contract.is_misere
        self._names_trumps = TERMS[self._contract].trumps is Trumps.NAMED
        if self._names_trumps:
            self.phase = NAMING_TRUMPS
            self._turn = lowest(self._declarers)
            self._legal = _ALL_SUITS
        elif TERMS[self._contract].trumps is Trumps.TURN_UP:
            self._begin_play(self.deal.turn_up.suit)
        else:
            self._begin_play(NO_TRUMPS)

    def _begin_play(self, trumps: int) -> None:
        assert self._contract is not None
        self.phase = PLAYING
        self._trumps = trumps
        self._turn = lowest(self._declarers) if self._contract.caller_leads else (self._dealer + 1) % 4
        undertaken = TERMS[self._contract].tricks
        if undertaken == 13:
            self._fatal_winners = 0b1111 & ~self._declarers
        elif undertaken == 0:
            self._fatal_winners = self._declarers
        self._legal = self._hand(self._turn)

    def _play(self, card: int) -> None:
        seat = self._turn
        position = len(self._play_log) % 4
        self._unplayed ^= 1 << card
        self._play_log = with_card(self._play_log, seat, card)
        if position == 0:
            self._suit_led = card // 13
        if position == 0 or beats(card, self._best_card, self._trumps):
            self._best_card = card
            self._best_seat = seat
        if position == 3:
            self._turn_trick()
        else:
            self._turn = (seat + 1) % 4
            hand = self._hand(self._turn)
            self._legal = hand & SUIT_MASKS[self._suit_led] or hand

    def _turn_trick(self) -> None:
        assert self._contract is not None
        winner = self._best_seat
        self._trick_counts += 1 << 4 * winner
        self._turn = winner
        self._legal = self._hand(winner)
        if not self._legal or self._fatal_winners >> winner & 1:
            self._end(self._contract)

    def _tricks_won(self) -> tuple[int, ...]:
        return tuple([self._trick_counts >> 4 * seat & 15 for seat in range(4)])

    def _end(self, contract: Contract) -> None:
        self.phase = OVER
        self._legal = 0
        self._scores = settle(
            contract, seats_in(self._declarers), self._tricks_won(), self._best_seat, self.rules
        )
