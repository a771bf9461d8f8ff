"""Blocks that span pods, within the memory budget."""

import pytest

from arena.records.store import Store
from arena.records.store.summaries import total_usage
from tests.commands import arena, games_of

pytestmark = pytest.mark.slow

LARGE = """
from arena.sdk import run
from sample_bots.novice import Novice

class Large(Novice):
    model = b"w" * {at_start}

    def call(self, view):
        self.model = self.model or b"w" * {later}
        return super().call(view)

run(Large())
"""


def play(out, bot, entrants, boards, *options):
    bots = [f"bot{number}={bot}" for number in range(entrants)]
    return arena("run", *bots, "--boards", boards, "--seed", "sizes", "--workers", 2, "--out", out, *options)


def test_a_large_field_starts_each_bot_four_times_and_plays_the_games_that_pods_would(tmp_path):
    play(tmp_path / "whole", "novice", 12, 60)
    with Store.open(tmp_path / "whole") as store:
        assert total_usage(store).starts == 4 * 12
    play(tmp_path / "pods", "novice", 12, 60, "--limit", "worker_mib=110")
    with Store.open(tmp_path / "pods") as store:
        assert total_usage(store).starts > 4 * 12
    assert games_of(tmp_path / "whole") == games_of(tmp_path / "pods")


@pytest.mark.parametrize("sizes", [{"at_start": 100 << 20, "later": 0}, {"at_start": 0, "later": 100 << 20}])
def test_large_bots_keep_within_the_budget_even_if_they_grow_late(tmp_path, sizes):
    (tmp_path / "large.py").write_text(LARGE.format(**sizes))
    said = play(tmp_path / "out", tmp_path / "large.py", 9, 5, "--limit", "worker_mib=300").stderr
    assert "raise the limit worker_mib" in said
    with Store.open(tmp_path / "out") as store:
        by_block = store.db.execute("SELECT sum(peak_memory) >> 20 FROM effort GROUP BY block").fetchall()
    assert max(by_block) <= (600,)
    games = games_of(tmp_path / "out")
    assert (len(games), any(game["faults"] for game in games)) == (20, False)
