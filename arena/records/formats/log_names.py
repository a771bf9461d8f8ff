"""The moves of a game's logs as text, by the byte that stands for each."""

from arena.rules import CARDS, SEATS, Call

CARD_NAMES = {seat << 6 | card: str(card) for seat in SEATS for card in CARDS}
CALL_NAMES = {seat << 6 | call: (seat, str(call)) for seat in SEATS for call in Call}
