"""The order in which the files of tests are handed to the workers."""

from pathlib import Path

TESTS = Path(__file__).parent
# A server plays at a low priority, and would crawl beside a compiler. So these run beside each other.
SERVERS = [
    "competition/test_look_alikes.py",
    "competition/test_final.py",
    "competition/test_control.py",
    "competition/test_server.py",
    "web/server/test_term.py",
    "web/server/test_team_page.py",
    "web/server/test_privacy.py",
]
# These come before the short files, so that the workers finish together.
LONG = [
    "bots/packaging/test_starters.py",
    "sample_bots/test_champion.py",
    "solver/test_solver.py",
    "workers/cluster/test_cluster.py",
    "test_docs.py",
    "sample_bots/test_scholar.py",
    "sample_bots/test_champion_models.py",
    "tournament/test_blame.py",
    "bots/packaging/test_starters_views.py",
    "bots/packaging/test_starters_edits.py",
    "referee/test_patience.py",
    "referee/test_waiting.py",
    "promises/test_promises.py",
    "test_packaging.py",
    "tournament/test_runs.py",
    "tournament/test_stages.py",
    "tournament/test_sizing.py",
    "analysis/integrity/test_later_legs.py",
    "cli/test_compare.py",
    "test_other_systems.py",
    "web/card_table/test_mishaps.py",
    "web/site/test_site.py",
    "web/site/test_replay_viewer.py",
    "web/site/test_any_screen.py",
    "tuning/test_tuning.py",
]
FIRST = [TESTS / name for name in SERVERS + LONG]


def place_of(file):
    return FIRST.index(file) if file in FIRST else len(FIRST)
