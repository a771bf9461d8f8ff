"""The class that a Python bot extends."""

from collections.abc import Sequence

from arena.rules import Call, Card, Move, Suit, View
from arena.rules.members import CALLING, PLAYING


class Bot:
    """Override `call` and `play`. One bot plays many games at once, so decide from the view alone."""

    def call(self, view: View) -> Call:
        """One of `view.legal_calls`."""
        return Call.PASS

    def name_trumps(self, view: View) -> Suit:
        """Any suit. Asked after winning the auction with an abundance or a declared abundance."""
        return view.longest_suit

    def play(self, view: View) -> Card:
        """One of `view.legal_cards`."""
        raise NotImplementedError("a bot needs a `play` method")

    def game_over(self, view: View) -> None:
        """Hears how a game ended: see `view.scores`."""

    def decide(self, view: View) -> Move:
        """Whichever of the three kinds of move the view asks for."""
        if view.phase is PLAYING:
            return self.play(view)
        return self.call(view) if view.phase is CALLING else self.name_trumps(view)

    def decide_batch(self, views: Sequence[View]) -> Sequence[Move | None]:
        """A move for each view, in order. Override this to take a whole batch at once.

        `None` gives up one game as a fault. So does an exception in `decide`, sparing the rest of the batch.
        """
        moves: list[Move | None] = []
        for view in views:
            try:
                moves.append(self.decide(view))
            except Exception as error:
                print_traceback()
                view.note = f"{type(error).__name__}: {error}"
                moves.append(None)
        return moves


def print_traceback() -> None:
    import traceback  # most bots never need it, and every start would pay for it

    traceback.print_exc()


def check_bot(bot: object) -> None:
    if isinstance(bot, type):
        raise TypeError(f"a bot is an object, not a class: write {bot.__name__}(), not {bot.__name__}")
    if not hasattr(bot, "decide_batch"):
        raise TypeError(f"{bot!r} is not a bot: its class must extend arena.sdk.Bot")


def ask_bot(bot: Bot, views: Sequence[View]) -> Sequence[Move | None]:
    """The usual `decide_batch` turns an exception into a fault, and in practice one wants the exception."""
    if type(bot).decide_batch is Bot.decide_batch or not views:
        return [bot.decide(view) for view in views]
    moves = bot.decide_batch(views)
    if len(moves) != len(views):
        raise ValueError(
            f"decide_batch returned {len(moves)} moves for {len(views)} view{'s' * (len(views) > 1)}"
        )
    return moves
