"""One game, from the deal to the settlement."""

from typing import Final

from arena.rules.auction import NOBODY, Auction
from arena.rules.calls import CALLS, CONTRACTS, TERMS, Call, Contract, IllegalMove, Move, Phase, Trumps
from arena.rules.cards import CARDS, SEATS, SUIT_MASKS, SUITS, Card, Seat, Suit, cards_in
from arena.rules.dealing import Deal
from arena.rules.finished import FinishedGame
from arena.rules.house import AllPass, HouseRules
from arena.rules.settlement import settle
from arena.rules.tricks import NO_TRUMPS, beats
from arena.rules.view import View

_BYTES: Final = [bytes([value]) for value in range(256)]
_ALL_SUITS: Final = 0b1111
_ASKS_FOR: Final = {Phase.CALL: Call, Phase.TRUMPS: Suit, Phase.PLAY: Card}


class Game:
    """Ask whose `turn` it is, give that seat its `view`, `apply` the answer, and repeat until `is_over`."""

    def __init__(self, deal: Deal, rules: HouseRules, seeds: tuple[int, ...] = (0, 0, 0, 0)) -> None:
        self.deal = deal
        self.rules = rules
        self.phase: Phase = Phase.CALL
        self._seeds = seeds
        self._hands = list(deal.masks)
        self._auction = Auction(deal.dealer)
        self._turn = self._auction.turn
        self._legal = self._auction.legal()
        self._call_log = b""
        self._play_log = b""
        self._contract: Contract | None = None
        self._declarers: tuple[Seat, ...] = ()
        self._trumps = NO_TRUMPS
        self._fatal_winners = 0  # the seats that end the game by winning a trick
        self._tricks_won: tuple[int, ...] = (0, 0, 0, 0)
        self._scores: tuple[int, ...] = (0, 0, 0, 0)
        self._suit_led = 0
        self._best_card = 0
        self._best_seat = 0

    @property
    def is_over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def turn(self) -> Seat:
        return SEATS[self._turn]

    @property
    def moves_made(self) -> int:
        """The index that the next move will have in `FinishedGame.moves`."""
        named = self._trumps != NO_TRUMPS and self._names_trumps()
        return len(self._call_log) + int(named) + len(self._play_log)

    def view(self, seat: Seat) -> View:
        """All that a seat may see or remember, and nothing else. Bots hear of the game through this alone."""
        index: int = seat
        deal = self.deal
        view = View(self.rules, seat, self._seeds[index], deal.dealer, deal.turn_up)
        view.phase = self.phase
        view.contract = self._contract
        view.declarers = self._declarers
        view.trumps = None if self._trumps == NO_TRUMPS else SUITS[self._trumps]
        view.tricks_won = self._tricks_won
        view.scores = self._scores
        view.hand_mask = self._hands[index]
        view.legal_mask = self._legal if index == self._turn else 0
        view.call_log = self._call_log
        view.play_log = self._play_log
        if self._contract is Contract.MISERE or self._contract is Contract.OPEN_MISERE:
            caller = self._declarers[0]
            if seat is caller and self._tricks_won[caller]:
                view.shown_masks = tuple([0 if other is seat else self._hands[other] for other in SEATS])
            elif seat is not caller and self._contract is Contract.OPEN_MISERE and len(self._play_log) >= 4:
                view.shown_masks = tuple([self._hands[other] if other is caller else 0 for other in SEATS])
        return view

    def apply(self, move: Move) -> None:
        """Makes a move for the seat whose turn it is, or raises `IllegalMove` and changes nothing."""
        if self.phase is Phase.PLAY and type(move) is Card:
            self._check(move)
            self._play(move)
        elif self.phase is Phase.CALL and type(move) is Call:
            self._check(move)
            self._call(move)
        elif self.phase is Phase.TRUMPS and type(move) is Suit:
            self._begin_play(move)
        elif self.phase is Phase.OVER:
            raise IllegalMove(f"{move} comes after the game is over")
        else:
            wanted = _ASKS_FOR[self.phase].__name__.lower()
            raise IllegalMove(f"{self.turn} must choose a {wanted}, not {move!r}")

    def finished(self) -> FinishedGame:
        if self.phase is not Phase.OVER or self._contract is None:
            raise ValueError("the game is not over")
        return FinishedGame(
            self.rules,
            self.deal,
            self._call_log,
            self._contract,
            self._declarers,
            None if self._trumps == NO_TRUMPS else SUITS[self._trumps],
            self._play_log,
            self._tricks_won,
            self._scores,
        )

    def _check(self, move: int) -> None:
        if self._legal >> move & 1:
            return
        if self.phase is Phase.CALL:
            legal = ", ".join([str(call) for call in self.view(self.turn).legal_calls])
            raise IllegalMove(f"{self.turn} cannot call {CALLS[move]}; the legal calls are {legal}")
        if not self._hands[self._turn] >> move & 1:
            raise IllegalMove(f"{self.turn} does not hold {CARDS[move]}")
        held = " ".join([str(card) for card in cards_in(self._legal)])
        led = SUITS[self._suit_led].name.lower()
        raise IllegalMove(
            f"{self.turn} revokes with {CARDS[move]}: {led} were led, and {self.turn} holds {held}"
        )

    def _call(self, call: int) -> None:
        auction = self._auction
        self._call_log += _BYTES[self._turn << 6 | call]
        auction.call(call)
        if auction.turn != NOBODY:
            self._turn = auction.turn
            self._legal = auction.legal()
            return
        self._declarers = tuple([SEATS[seat] for seat in range(4) if auction.holders >> seat & 1])
        if auction.holders:
            self._contract = CONTRACTS[auction.standing]
        elif self.rules.all_pass is AllPass.REDEAL:
            self._contract = Contract.PASSED_OUT
            self._end(self._contract)
            return
        else:
            self._contract = Contract.GENERAL_MISERE
        if self._names_trumps():
            self.phase = Phase.TRUMPS
            self._turn = self._declarers[0]
            self._legal = _ALL_SUITS
        elif TERMS[self._contract].trumps is Trumps.TURN_UP:
            self._begin_play(self.deal.turn_up.suit)
        else:
            self._begin_play(NO_TRUMPS)

    def _names_trumps(self) -> bool:
        return self._contract is not None and TERMS[self._contract].trumps is Trumps.NAMED

    def _begin_play(self, trumps: int) -> None:
        assert self._contract is not None
        self.phase = Phase.PLAY
        self._trumps = trumps
        self._turn = (self.deal.dealer + 1) % 4
        undertaken = TERMS[self._contract].tricks
        if undertaken == 13:
            self._turn = self._declarers[0]
            self._fatal_winners = 0b1111 & ~self._auction.holders
        elif undertaken == 0:
            self._fatal_winners = self._auction.holders
        self._legal = self._hands[self._turn]

    def _play(self, card: int) -> None:
        seat = self._turn
        position = len(self._play_log) % 4
        self._hands[seat] ^= 1 << card
        self._play_log += _BYTES[seat << 6 | card]
        if position == 0:
            self._suit_led = card // 13
        if position == 0 or beats(card, self._best_card, self._trumps):
            self._best_card = card
            self._best_seat = seat
        if position == 3:
            self._turn_trick()
        else:
            self._turn = (seat + 1) % 4
            hand = self._hands[self._turn]
            self._legal = hand & SUIT_MASKS[self._suit_led] or hand

    def _turn_trick(self) -> None:
        assert self._contract is not None
        winner = self._best_seat
        won = list(self._tricks_won)
        won[winner] += 1
        self._tricks_won = tuple(won)
        self._turn = winner
        self._legal = self._hands[winner]
        if not self._legal or self._fatal_winners >> winner & 1:
            self._end(self._contract)

    def _end(self, contract: Contract) -> None:
        self.phase = Phase.OVER
        self._legal = 0
        self._scores = settle(contract, self._declarers, self._tricks_won, self._best_seat, self.rules)
