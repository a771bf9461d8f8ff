"""Card play when all have passed, and everyone plays for himself."""

from arena.sdk import AllPass, Card
from sample_bots.misere_play import avoid_trick
from sample_bots.position import Position


def choose(position: Position) -> Card:
    if position.view.rules.all_pass is AllPass.MOST_TRICKS:
        return avoid_trick(position)
    return _keep_a_loser_for_last(position)


def _keep_a_loser_for_last(position: Position) -> Card:
    """Early tricks cost nothing, so the high cards go first, and with them any suit nobody else has."""
    return min(position.legal, key=lambda card: (position.count_above(card), -position.count_below(card)))
