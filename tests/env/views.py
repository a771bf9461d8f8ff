"""Views from games of every kind."""

from random import Random

from arena.rules import AllPass, Call, HouseRules, Phase
from arena.sdk.practice import Table


def varied_views(games):
    rng, views = Random(7), []
    for board in range(1, games + 1):
        table = Table.from_seed("varied", board, HouseRules(all_pass=AllPass.MOST_TRICKS))
        while not table.is_over:
            views.append(view := table.view())
            if view.phase is Phase.CALL:
                table.step(rng.choice(view.legal[: 2 + board % 7]) if rng.random() < 0.4 else Call.PASS)
            else:  # a misère caller who plays low lasts long enough to be shown
                table.step(view.legal[0] if view.trumps is None else rng.choice(view.legal))
    return views
