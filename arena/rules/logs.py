"""A game's calls, and its cards, are each a log: the byte `seat << 6 | move` for each move."""

from typing import Final

_ENTRIES: Final = tuple([bytes([entry]) for entry in range(256)])
# Most auctions are like many others. One shared copy of each stays in the CPU's cache.
_auctions: Final[dict[bytes, bytes]] = {}
_MOST_AUCTIONS: Final = 10_000


def with_card(log: bytes, seat: int, card: int) -> bytes:
    return log + _ENTRIES[seat << 6 | card]


def with_call(log: bytes, seat: int, call: int) -> bytes:
    longer = log + _ENTRIES[seat << 6 | call]
    return (
        _auctions.setdefault(longer, longer)
        if len(_auctions) < _MOST_AUCTIONS
        else _auctions.get(longer, longer)
    )
