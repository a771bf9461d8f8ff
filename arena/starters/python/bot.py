"""A Solo Whist bot. `call` and `play` are the whole strategy."""

from arena.sdk import KING, Bot, Call, Card, View, params, run

PARAMS = params(solo_tricks=6)  # the [params] of bot.toml come before the values here


class MyBot(Bot):
    def call(self, view: View) -> Call:
        """Counts aces, kings and long trumps, and calls what they are worth."""
        trumps = view.holding(view.turn_up.suit)
        tricks = sum(card.rank >= KING for card in view.hand) + max(0, len(trumps) - 3)
        for call, needed in ((Call.SOLO, PARAMS["solo_tricks"]), (Call.ACCEPT, 3), (Call.PROPOSE, 4)):
            if tricks >= needed and call in view.legal_calls:
                view.note = f"expects {tricks} tricks"
                view.metrics["tricks"] = tricks
                return call
        return Call.PASS

    def play(self, view: View) -> Card:
        """Wins the trick as cheaply as it can, unless an ally has it or nobody wants it."""
        cards = sorted(view.legal_cards, key=lambda card: (card.suit is view.trumps, card.rank))
        if view.trumps is None:  # a misère
            return cards[0]
        if view.winning is None:
            return max(cards, key=lambda card: card.rank)
        seat, best = view.winning
        winners = [card for card in cards if beats(card, best, view)]
        return winners[0] if winners and seat not in view.allies else cards[0]


def beats(card: Card, best: Card, view: View) -> bool:
    return card.rank > best.rank if card.suit is best.suit else card.suit is view.trumps


if __name__ == "__main__":
    run(MyBot())
