"""Passes four times in five, otherwise makes one of the two lowest calls, and plays any legal card."""

from arena.sdk import Bot, Call, Card, Suit, View, run


class Random(Bot):
    def call(self, view: View) -> Call:
        lowest = view.legal_calls[1:3]
        return view.choice(lowest) if lowest and view.random() < 0.2 else Call.PASS

    def name_trumps(self, view: View) -> Suit:
        return view.choice(list(Suit))

    def play(self, view: View) -> Card:
        return view.choice(view.legal_cards)


if __name__ == "__main__":
    run(Random())
