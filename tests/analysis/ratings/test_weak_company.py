"""What the standings of a level tournament say of a leader that lives off the weak."""

from dataclasses import replace

import numpy as np

from arena.analysis.ratings.standings import standings_of
from scripts.benchmarks.staged import Field, evidence_of, sittings_of, tables_for
from tests.analysis.ratings.test_run_off import LUCK


def level_evidence(rng, strengths, greed):
    field = Field(np.array([*strengths, 0]), LUCK, greed)
    tables = tables_for(field.entrants, 2_000)
    return evidence_of(sittings_of(tables, field.play(rng, tables)), field)


def test_a_leader_that_lives_off_the_weak_is_named_with_the_bot_that_would_lead():
    evidence = level_evidence(np.random.default_rng(0), [1, 3, 1, 1, 0, 0, -5, -5], greed=1.5)
    [caveat] = standings_of(evidence).caveats
    assert caveat.startswith("0 would not lead without the 2 weakest bots. At the other tables, 1 is ahead")
    assert standings_of(replace(evidence, anchors=[5])).caveats == []


def test_close_leaders_that_change_places_by_luck_are_seldom_doubted():
    rng = np.random.default_rng(0)
    tables = [standings_of(level_evidence(rng, [1, 1, 0, 0, 0, 0, -5, -5], greed=0)) for _ in range(100)]
    assert sum(bool(table.caveats) for table in tables) <= 5
