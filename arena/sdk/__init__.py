"""All that a Python bot imports. See `docs/writing-a-bot.md`."""

from arena.rules import AllPass, Call, Card, Contract, HouseRules, Move, Phase, Role, Seat, Suit, Trick, View
from arena.rules.cards import ACE, JACK, KING, QUEEN, TEN
from arena.sdk.bot import Bot, check_bot
from arena.sdk.parameters import params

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
    "params",
    "run",
]


def run(bot: Bot) -> None:
    """Plays until the referee has no more games for this process."""
    from arena.sdk import client  # practice does not need it

    check_bot(bot)
    client.run(bot)
