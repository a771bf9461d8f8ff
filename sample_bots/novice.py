"""Calls on a count of high cards and trumps, and grabs every trick it can, even from its own side."""

from arena.sdk import QUEEN, Bot, Call, Card, View, run


class Novice(Bot):
    def call(self, view: View) -> Call:
        good_cards = sum(card.rank >= QUEEN or card.suit is view.turn_up.suit for card in view.hand)
        for call, needed in (Call.SOLO, 8), (Call.PROPOSE, 7), (Call.ACCEPT, 6):
            if good_cards >= needed and call in view.legal_calls:
                return call
        return Call.PASS

    def play(self, view: View) -> Card:
        # Plain suits before trumps, and low before high.
        cards = sorted(view.legal_cards, key=lambda card: (card.suit is view.trumps, card.rank))
        if view.trumps is None:  # only the misères have no trumps
            return cards[0]
        if view.winning is None:
            return max(cards, key=lambda card: card.rank)
        _, best = view.winning
        higher = [card for card in cards if card.suit is best.suit and card > best]
        if higher:
            return higher[-1]
        trumps = [card for card in cards if card.suit is view.trumps]
        return trumps[0] if trumps and best.suit is not view.trumps else cards[0]


if __name__ == "__main__":
    run(Novice())
