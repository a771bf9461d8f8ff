"""A tuning that a release left unfinished goes on from the trials that it kept."""

import json
import tarfile

import pytest

from tests.commands import arena
from tests.promises.test_promises import RELEASED, has_all_of

TUNING = RELEASED / "tuning-1"

pytestmark = pytest.mark.slow


def test_an_unfinished_tuning_resumes_and_plays_no_kept_trial_again(tmp_path):
    with tarfile.open(TUNING / "folder.tar.xz") as archive:
        archive.extraction_filter = lambda member, path: member  # it is our own
        archive.extractall(tmp_path)
    kept = {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in tmp_path.glob("trials/*.json")}
    kept_games = sum(len(json.loads(text)["pence"]) for _, text in kept.values())

    found = json.loads(arena("resume", tmp_path, "--json").stdout)

    assert kept == {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in kept}
    released = json.loads((TUNING / "result.json").read_text())
    # The release gave a new value for this one, although it had changed no game.
    assert released["params"]["optimism"] != released["start"]["optimism"]
    released["params"]["optimism"] = released["start"]["optimism"]
    assert has_all_of(found, released)
    # This shows that each kept trial was used, and that nothing is claimed of its companions.
    assert found["unrecorded_games"] == kept_games > 0
