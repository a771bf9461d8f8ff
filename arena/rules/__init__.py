"""The rules of Solo Whist, with no I/O and no clocks."""

from arena.rules.calls import Call, Contract, IllegalMove, Move, Phase, Role
from arena.rules.cards import CARDS, SEATS, SUITS, Card, Seat, Suit, hand_text, parse_cards, parse_hand
from arena.rules.dealing import Deal, deal_board, make_deal, seat_seeds
from arena.rules.finished import FinishedGame
from arena.rules.game import Game
from arena.rules.house import AllPass, Dealing, HouseRules
from arena.rules.tricks import Trick
from arena.rules.view import View

__all__ = [
    "CARDS",
    "SEATS",
    "SUITS",
    "AllPass",
    "Call",
    "Card",
    "Contract",
    "Deal",
    "Dealing",
    "FinishedGame",
    "Game",
    "HouseRules",
    "IllegalMove",
    "Move",
    "Phase",
    "Role",
    "Seat",
    "Suit",
    "Trick",
    "View",
    "deal_board",
    "hand_text",
    "make_deal",
    "parse_cards",
    "parse_hand",
    "seat_seeds",
]
