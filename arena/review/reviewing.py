"""Reviews games with the solver: the cards that changed the result, and the contracts that went uncalled."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, count
from typing import TYPE_CHECKING

from arena.records.record import GameRecord
from arena.records.review import MissedContract, Mistake, Review
from arena.rules import (
    SEATS,
    SUITS,
    Call,
    Card,
    Contract,
    FinishedGame,
    HouseRules,
    Phase,
    Seat,
    Suit,
    View,
)
from arena.rules.calls import CONTRACTS, TERMS, Trumps
from arena.rules.masks import PACK, cards_in, mask_of
from arena.rules.settlement import amount, declarer_score, is_made
from arena.solver.position import Position, first_lead, opening_position

if TYPE_CHECKING:
    from arena.solver.solver import Solver


@cache
def _steps(contract: Contract, rules: HouseRules) -> list[int]:
    """The counts of tricks at which the pay changes, from 0. No other count is worth a search."""
    pays = [amount(contract, tricks, rules) for tricks in range(14)]
    return [tricks for tricks in range(14) if tricks == 0 or pays[tricks] != pays[tricks - 1]]


class Reviewer:
    """It remembers every answer, since a board's games ask much the same. Use a new one for each deal."""

    def __init__(self, solver: "Solver") -> None:
        self._takes = cache(solver.takes)

    def review(self, record: GameRecord) -> Review:
        review = self._review_play(record.game) if record.game.declarers else Review(None, (), (), ())
        missed = filter(None, (self._best_missed(record, seat) for seat in SEATS))
        return review._replace(missed=tuple(sorted(missed, key=lambda found: found.move)))

    def _review_play(self, game: FinishedGame) -> Review:
        """Works back from the result, so that few searches are needed, and each helps the next."""
        contract = game.contract
        steps = _steps(contract, game.rules)
        cards = [card for _, card in game.plays]
        positions = accumulate(cards, Position.after, initial=opening_position(game))
        first_move = len(game.moves) - len(cards)
        plays = list(zip(count(first_move), cards, positions))
        # The place in `steps` that best play reaches from the position in hand. At the end it is the result.
        step = bisect_right(steps, game.declarers_tricks) - 1
        mistakes = []
        only_ways = []
        for move, card, position in reversed(plays):
            others = _real_alternatives(position, card)
            if not others:
                continue
            seat = position.turn
            got = _score(position, seat, steps[step], game.rules)
            wants_more = (seat in game.declarers) != contract.is_misere
            if wants_more:
                while step + 1 < len(steps) and self._takes(position, steps[step + 1], others):
                    step += 1
            else:
                while not self._takes(position, steps[step], others):
                    step -= 1
            best = _score(position, seat, steps[step], game.rules)
            if best > got:
                tricks = steps[step if wants_more else step + 1]
                better = [
                    other
                    for other in cards_in(others)
                    if self._takes(position, tricks, 1 << other) == wants_more
                ]
                mistakes.append(Mistake(seat, move, card, tuple(better), best, best - got))
            elif got > 0 and self._takes(position, contract.tricks or 1, others) != wants_more:
                only_ways.append(move)
        return Review(is_made(contract, steps[step]), tuple(mistakes[::-1]), (), tuple(only_ways[::-1]))

    def _best_missed(self, record: GameRecord, seat: Seat) -> MissedContract | None:
        got = record.game.scores[seat]
        to_beat = max(got, 0)
        found = None
        chances = _uncalled(record, seat)
        for position in sorted(chances, key=lambda position: position.contract, reverse=True):
            best = self._pay_above(position, to_beat, record.game.rules)
            if best is not None:
                move = chances[position]
                found = MissedContract(seat, move, position.contract, position.trumps, best, best - got)
                to_beat = best
        return found

    def _pay_above(self, position: Position, floor: int, rules: HouseRules) -> int | None:
        """What a declarer wins against the best defence, if that is more than the floor."""
        contract = position.contract
        best = None
        for tricks in _steps(contract, rules):
            pay = declarer_score(contract, tricks, rules)
            if pay > floor:
                if contract.is_misere:
                    return None if self._takes(position, 1, PACK) else pay
                if not self._takes(position, tricks, PACK):
                    break
                best = pay
        return best


def _real_alternatives(position: Position, card: Card) -> int:
    """The mask of the legal cards, but for this one and those in sequence with it."""
    legal = position.legal_cards
    rivals = cards_in(sum(position.masks) - position.masks[position.turn] + mask_of(position.trick))
    return mask_of(
        other
        for other in legal
        if other.suit is not card.suit or any(min(card, other) < rival < max(card, other) for rival in rivals)
    )


def _score(position: Position, seat: Seat, tricks: int, rules: HouseRules) -> int:
    if seat in position.declarers:
        return declarer_score(position.contract, tricks, rules)
    return -amount(position.contract, tricks, rules)


def _uncalled(record: GameRecord, seat: Seat) -> dict[Position, int]:
    """Each contract that a seat could have chosen and did not, with the last move at which it could."""
    game = record.game
    chances = {}
    called = {call for caller, call in game.calls if caller is seat}
    for move, (view, _) in enumerate(record.decisions()):
        if view.phase is Phase.PLAY:
            break
        if view.seat is seat and not record.is_stand_in(seat, move):
            for contract, declarers, trumps in _choices(view, called):
                chances[first_lead(game.deal, contract, declarers, trumps)] = move
    if seat in game.declarers and game.names_trumps:
        # The suit that it did name is a matter for the cards, under either name of the contract.
        played = (game.contract.tricks, game.trumps)
        return {p: move for p, move in chances.items() if (p.contract.tricks, p.trumps) != played}
    return chances


def _choices(view: View, called: set[Call]) -> Iterator[tuple[Contract, list[Seat], Suit | None]]:
    """A proposal is not among them, since it is no contract until someone else accepts it."""
    turned = view.turn_up.suit
    for call in view.legal_calls:
        if call < Call.ACCEPT or call in called:
            continue
        contract = CONTRACTS[call]
        partner = [who for who, made in view.calls if made is Call.PROPOSE and call is Call.ACCEPT]
        suits: dict[Trumps, list[Suit | None]] = {
            Trumps.NONE: [None],
            Trumps.TURN_UP: [turned],
            Trumps.NAMED: [suit for suit in SUITS if suit is not turned],  # or else it is the royal one
        }
        for trumps in suits[TERMS[contract].trumps]:
            yield contract, [*partner, view.seat], trumps
    if view.phase is Phase.TRUMPS and view.contract is not None:
        for suit in SUITS:
            yield view.contract, [view.seat], suit
