"""All that a Python bot imports. See `docs/writing-a-bot.md`."""

from arena.rules import AllPass, Call, Card, Contract, HouseRules, Move, Phase, Role, Seat, Suit, Trick, View
from arena.rules.cards import ACE, JACK, KING, QUEEN, TEN
from arena.sdk.bot import Bot
from arena.sdk.client import run

__all__ = [
    "ACE",
    "JACK",
    "KING",
    "QUEEN",
    "TEN",
    "AllPass",
    "Bot",
    "Call",
    "Card",
    "Contract",
    "HouseRules",
    "Move",
    "Phase",
    "Role",
    "Seat",
    "Suit",
    "Trick",
    "View",
    "run",
]
