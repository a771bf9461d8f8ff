"""Card play in the contracts with trumps, where both sides want tricks."""

from arena.sdk import Card, Role, Seat, Suit
from sample_bots.position import Position


def choose(position: Position, trumps: Suit) -> Card:
    player = _Player(position, trumps)
    winning = position.view.winning
    return player.lead() if winning is None else player.follow(*winning)


class _Player:
    """The reasoning for one card."""

    def __init__(self, position: Position, trumps: Suit) -> None:
        self.position = position
        self.trumps = trumps
        self.allies = position.view.allies
        self.foes_to_play = [seat for seat in position.yet_to_play if seat not in self.allies]

    def lead(self) -> Card:
        position = self.position
        plain = [holding for holding in position.held if holding and holding[0].suit is not self.trumps]
        if not plain or self._should_draw_trumps():
            return self._card_to_lead(position.held[self.trumps])
        return self._card_to_lead(max(plain, key=self._appeal))

    def follow(self, winner: Seat, best: Card) -> Card:
        position = self.position
        led = position.trick[0].suit
        winners = [card for card in position.legal if self._beats(card, best)]
        if not winners or (winner in self.allies and self._will_stand(best, led)):
            return self._least_useful()
        for card in winners:
            if self._will_stand(card, led):
                return card
        if winners[0].suit is not led:
            return winners[0]  # an overruff at least costs the enemy a higher trump
        if self._foe_ruffs(led):
            return winners[0] if winner not in self.allies else position.legal[0]
        highest = self._lowest_equal(winners)
        if len(position.trick) == 1 and not self._has_sequence(winners):
            return position.legal[0]  # second hand low
        if winner in self.allies and position.count_above(highest) == position.count_above(best):
            return position.legal[0]
        return highest  # third hand high

    def _should_draw_trumps(self) -> bool:
        position = self.position
        held, others = position.held[self.trumps], position.outstanding[self.trumps]
        if not held or not any(position.may_hold(foe, self.trumps) for foe in self.foes_to_play):
            return False
        role = position.view.role
        if role is Role.DEFENDER:
            return position.is_master(held[-1]) and len(held) > len(others)
        if position.is_master(held[-1]):
            return 3 * len(held) >= len(others)
        return len(others) > 1 and 2 * len(held) >= len(others)

    def _appeal(self, holding: list[Card]) -> tuple[int, int]:
        """Ranks a plain suit as a lead: first by the kind of lead, then by length."""
        position = self.position
        suit, length = holding[0].suit, len(holding)
        if self._foe_ruffs(suit):
            return 0, length
        if position.is_master(holding[-1]):
            return 6, len(position.outstanding[suit])  # the fewer rounds gone, the safer from a ruff
        if any(self._ruffs(ally, suit) for ally in self.allies):
            return 5, length
        if length == 1 and position.held[self.trumps]:
            return 4, length
        if self._has_sequence(holding):
            return 3, length
        # Leading away from a king is safe only through the caller, who must play before the allies.
        through_caller = self.foes_to_play == position.yet_to_play[:1]
        if position.count_above(holding[-1]) == 1 and not through_caller:
            return 1, length
        return 2, length

    def _card_to_lead(self, holding: list[Card]) -> Card:
        if self.position.is_master(holding[-1]) or self._has_sequence(holding):
            return holding[-1]
        return holding[0]

    def _least_useful(self) -> Card:
        """The lowest of the suit led, or else the discard that gives up least."""
        position = self.position
        if position.held[position.trick[0].suit]:
            return position.legal[0]
        return min((holding for holding in position.held if holding), key=self._discard_cost)[0]

    def _discard_cost(self, holding: list[Card]) -> tuple[bool, bool, bool, int]:
        position = self.position
        lowest = holding[0]
        is_needed_guard = len(holding) - 1 == position.count_above(holding[-1]) <= 2
        return lowest.suit is self.trumps, position.is_master(lowest), is_needed_guard, len(holding)

    def _will_stand(self, card: Card, led: Suit) -> bool:
        """Whether a card that heads the trick can be expected to win it."""
        position = self.position
        if card.suit is not led:
            return position.is_master(card) or not self._foe_ruffs(led)
        if led is not self.trumps and self._foe_ruffs(led):
            return False
        return position.is_master(card) or not any(position.may_hold(foe, led) for foe in self.foes_to_play)

    def _foe_ruffs(self, suit: Suit) -> bool:
        return any(self._ruffs(foe, suit) for foe in self.foes_to_play)

    def _ruffs(self, seat: Seat, suit: Suit) -> bool:
        """Whether a seat is known to be out of a suit, and may have a trump."""
        return not self.position.may_hold(seat, suit) and self.position.may_hold(seat, self.trumps)

    def _beats(self, card: Card, best: Card) -> bool:
        return card > best if card.suit is best.suit else card.suit is self.trumps

    def _has_sequence(self, holding: list[Card]) -> bool:
        """Whether the top two cards are equals, and high enough to force out the masters."""
        above = self.position.count_above
        return len(holding) > 1 and above(holding[-2]) == above(holding[-1]) <= 2

    def _lowest_equal(self, holding: list[Card]) -> Card:
        """The cheapest card that does the work of the highest."""
        return min(holding, key=self.position.count_above)
