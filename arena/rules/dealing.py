"""Deals, and the keyed generator that makes them. `docs/rules.md` specifies it for other languages."""

import hashlib
import hmac
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from librt.strings import BytesWriter
from mypy_extensions import i64

from arena.rules.cards import Card, Seat
from arena.rules.house import Dealing
from arena.rules.masks import PACK, cards_in, mask_of
from arena.rules.members import CARDS, SEATS

# For each card off the pack, how many seats after eldest it goes. The last is the dealer's either way.
_PLACES: Final = {
    Dealing.THREES: bytes([index // 3 % 4 for index in range(48)] + [0, 1, 2, 3]),
    Dealing.SINGLY: bytes([index % 4 for index in range(52)]),
}
_NEW_PACK: Final = bytes(range(52))
# A shuffle divides its number by 52, 51 and so on. About ten of those at once leave a remainder that
# fits a machine word, so this has their count and their product.
_DIVISORS: Final = [(10, math.perm(top, 10)) for top in (52, 42, 32, 22)] + [(11, math.factorial(12))]


class Deal(NamedTuple):
    """The cards of one game. Build one from lists of cards with `make_deal`."""

    dealer: Seat
    turn_up: Card
    masks: tuple[int, ...]

    def hand(self, seat: Seat) -> list[Card]:
        return cards_in(self.masks[seat])


def make_deal(dealer: Seat, turn_up: Card, hands: Sequence[Sequence[Card]]) -> Deal:
    """A deal from the hands of N, E, S and W, or a `ValueError` that says why there can be none."""
    check_hands(hands)
    if turn_up not in hands[dealer]:
        raise ValueError(f"the turn-up {turn_up} is not in the hand of the dealer, {dealer}")
    return Deal(dealer, turn_up, tuple([mask_of(hand) for hand in hands]))


def check_hands(hands: Sequence[Sequence[Card]]) -> None:
    """Raises a `ValueError` unless these are the whole pack, thirteen cards to each seat."""
    if len(hands) != 4:
        raise ValueError(f"a deal has 4 hands, not {len(hands)}")
    dealt = [card for hand in hands for card in hand]
    distinct = set(dealt)
    problems = []
    if len(distinct) < len(dealt):
        problems += [f"{card} is dealt twice" for card in CARDS if dealt.count(card) > 1]
    if len(distinct) < 52:
        missing = [str(card) for card in CARDS if card not in distinct]
        problems.append(f"{' '.join(missing)} {'is' if len(missing) == 1 else 'are'} missing")
    problems += [
        f"{seat} has {len(hand)} cards" for seat, hand in zip(SEATS, hands, strict=True) if len(hand) != 13
    ]
    if problems:
        raise ValueError("; ".join(problems))


def deal_pack(pack: Sequence[int], dealer: Seat, dealing: Dealing) -> Deal:
    """Hands out a shuffled pack, beginning with eldest, and turns up the last card."""
    cards, places = bytes(pack), _PLACES[dealing]
    dealing_seat: i64 = dealer
    east_or_west: i64 = 0
    south_or_west: i64 = 0
    for index in range(i64(52)):
        seat, card = dealing_seat + 1 + places[index], i64(cards[index])
        east_or_west |= (seat & 1) << card
        south_or_west |= (seat >> 1 & 1) << card
    west = east_or_west & south_or_west
    masks = PACK ^ (east_or_west | south_or_west), east_or_west ^ west, south_or_west ^ west, west
    return Deal(dealer, CARDS[cards[51]], masks)


def commitment(secret: str) -> str:
    """The hash that is published before any play."""
    return hashlib.sha256(secret.encode()).hexdigest()


@lru_cache(maxsize=8)
def _keyed(secret: str) -> hmac.HMAC:
    """A copy of this is quicker than taking in the key again."""
    return hmac.new(secret.encode(), digestmod="sha512")


def _draw(secret: str, purpose: str, board: int) -> bytes:
    drawn = _keyed(secret).copy()
    drawn.update(f"{purpose}:{board}".encode())
    return drawn.digest()


def shuffled_pack(secret: str, board: int) -> bytes:
    # 512 bits against the 226 that a shuffle needs, so the bias of the remainders is below 2^-280.
    number = int.from_bytes(_draw(secret, "deal", board), "big")
    pack = BytesWriter()
    pack.write(_NEW_PACK)
    left: i64 = 52
    for count, divisor in _DIVISORS:
        number, remainder = divmod(number, divisor)
        word: i64 = remainder
        for _ in range(count):
            chosen, word = word % left, word // left
            left -= 1
            card = pack[chosen]  # a swap in one statement would be compiled to slow calls into Python
            pack[chosen] = pack[left]
            pack[left] = card
    return pack.getvalue()


def dealer_of(board: int) -> Seat:
    """North deals board 1, and the deal passes left."""
    return SEATS[(board - 1) % 4]


def deal_board(secret: str, board: int, dealing: Dealing = Dealing.THREES) -> Deal:
    return deal_pack(shuffled_pack(secret, board), dealer_of(board), dealing)


def seat_seeds(secret: str, board: int) -> tuple[int, ...]:
    """Seeds for the bots at N, E, S and W. They are below 2^53, so that a double holds one exactly."""
    drawn = _draw(secret, "seeds", board)
    return tuple([int.from_bytes(drawn[start : start + 8], "big") >> 11 for start in (0, 8, 16, 24)])


def cut(secret: str, players: Sequence[int] = (0, 1, 2, 3)) -> tuple[list[int], list[dict[int, Card]]]:
    """Cuts for seats: the players from lowest, who deals, to highest, and the cards of each cut.

    The ace is low, and players who tie cut again among themselves.
    """
    cuts: list[dict[int, Card]] = []

    def order(cutting: Sequence[int]) -> list[int]:
        if len(cutting) == 1:
            return list(cutting)
        pack = shuffled_pack(secret, -1 - len(cuts))  # no board has a negative number
        drawn = {player: CARDS[card] for player, card in zip(cutting, pack, strict=False)}
        cuts.append(drawn)
        ranked = []
        for rank in (14, *range(2, 14)):
            if tied := [player for player in cutting if drawn[player].rank == rank]:
                ranked += order(tied)
        return ranked

    return order(players), cuts
