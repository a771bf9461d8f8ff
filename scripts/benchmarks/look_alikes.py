"""How far bots agree in the probe: those that were written apart, and those that were not."""

import runpy
from collections.abc import Callable, Iterator
from itertools import combinations

from arena.bots.packaging.starters import starter_folder
from arena.competition.look_alikes.leads import ALIKE, LIKE_THE_CHAMPION
from arena.competition.look_alikes.position_sets import probe_views
from arena.rules import HouseRules, Move, View
from arena.rules.stand_in import stand_in_move
from benchmarks.measure import Bench, Row
from sample_bots.bold import Bold
from sample_bots.champion.bot import Champion
from sample_bots.novice import Novice
from sample_bots.scholar import Scholar
from sample_bots.steady import Steady

SECRETS = 5


def rows(bench: Bench) -> Iterator[Row]:
    nudged, hasty = Steady(), Champion()
    nudged.optimism, hasty.rounds_for_a_card, hasty.rounds_for_a_call = 0.25, 2, 3
    apart: dict[str, Callable[[View], Move]] = {
        "steady": Steady().decide,
        "novice": Novice().decide,
        "champion": Champion().decide,
        "starter": runpy.run_path(str(starter_folder("python") / "bot.py"))["MyBot"]().decide,
        "stand-in": stand_in_move,
    }
    related = {"bold": Bold().decide, "steady, nudged": nudged.decide, "champion, hurried": hasty.decide}
    related["scholar"] = Scholar().decide
    probes = [probe_views(f"secret {number}", HouseRules()) for number in range(SECRETS)]
    choices = {
        name: [list(map(decide, views)) for views in probes] for name, decide in (apart | related).items()
    }
    pairs = [
        *combinations(apart, 2),
        ("steady", "bold"),
        ("steady", "steady, nudged"),
        ("champion", "champion, hurried"),
        ("champion", "scholar"),
    ]
    for one, other in pairs:
        shares = [
            sum(a is b for a, b in zip(ours, theirs, strict=True)) / len(ours)
            for ours, theirs in zip(choices[one], choices[other], strict=True)
        ]
        mark = LIKE_THE_CHAMPION if "champion" in (one, other) else ALIKE
        target = (f"under {mark:.0%}", max(shares) < mark) if other in apart else ("", None)
        yield Row(f"agreement of {one} and {other}", f"{min(shares):.0%} to {max(shares):.0%}", *target)
