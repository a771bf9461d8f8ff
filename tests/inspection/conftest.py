import pytest

from tests.commands import arena
from tests.inspection.rough import FORMULA, NOTE
from tests.villains import villain


@pytest.fixture(scope="session")
def rough(tmp_path_factory):
    """Four entrants. One has a formula for a name, writes control characters in its notes, and revokes."""
    parent = tmp_path_factory.mktemp("rough")
    bot = villain(parent, f"--note={NOTE}", "--revoke=1")
    options = "--boards", 12, "--seed", "rough", "--workers", 1, "--name", 'The "{big" cup'
    arena("run", f"{FORMULA}={bot}", "steady", "bold", "random", *options, "--out", parent / "out")
    return parent / "out"


@pytest.fixture(scope="session")
def rough_log(rough):
    log = rough.parent / "games.jsonl"
    arena("export", rough, "--out", log)
    return log
