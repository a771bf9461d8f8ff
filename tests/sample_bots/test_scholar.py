"""The sample bot that has learned, and its training."""

import json
import signal
import subprocess
import sys

import numpy as np
import pytest

from arena.env import encode, load_weights, save_weights
from arena.sdk.practice import play_boards
from sample_bots.bold import Bold
from sample_bots.novice import Novice
from sample_bots.scholar import Scholar
from sample_bots.scholar.bot import WEIGHTS_FILE
from sample_bots.steady import Steady
from tests.commands import ROOT, arena
from tests.env.views import varied_views
from tests.processes import start
from tests.villains import needs_sandbox


def test_its_choices_do_not_depend_on_the_size_of_a_batch():
    scholar, views = Scholar(), varied_views(12)
    observations = encode(views).observations
    for size in (1, 7, 100):
        parts = [scholar.worths(observations[start : start + size]) for start in range(0, len(views), size)]
        assert np.array_equal(np.concatenate(parts), scholar.worths(observations))
    moves = scholar.decide_batch(views)
    assert moves == list(map(scholar.decide, views))
    assert all(move in view.legal for move, view in zip(moves, views, strict=True))


def test_its_weights_are_small():
    assert WEIGHTS_FILE.stat().st_size <= 2_000_000


@pytest.mark.slow
def test_it_is_clearly_stronger_than_steady():
    assert play_boards([Scholar(), Steady(), Bold(), Novice()], 500, "held out").difference(0, 1).low > 0.5


@pytest.mark.slow
@needs_sandbox
def test_it_passes_the_check_in_the_sandbox():
    report = json.loads(arena("check", "scholar", "--sandbox", "on", "--json").stdout)
    assert [step for step in report["steps"] if step["mark"] != "ok"] == []


def decided_with_zeros(weights, views, file):
    save_weights(file, {name: np.zeros_like(values) for name, values in weights.items()})
    return Scholar(file).decide_batch(views)


@pytest.mark.slow
def test_its_training_repeats_and_a_stopped_one_ends_with_the_same_weights(compiled_champion, tmp_path):
    def training(name):
        sizes = "--games", 60, "--imitation", 6, "--self-play", 2, "--out", tmp_path / f"{name}.npz"
        command = [sys.executable, "-m", "training.scholar", tmp_path / name, *sizes]
        return start(command, cwd=ROOT / "scripts", stdout=subprocess.PIPE, text=True)

    whole, stopped = training("whole"), training("stopped")
    assert stopped.stdout.readline().startswith("imitation: 6 of 6")
    stopped.send_signal(signal.SIGKILL)
    stopped.communicate()
    assert "imitation:" not in training("stopped").communicate()[0]
    assert "hours of CPU time" in whole.communicate()[0]
    one, other, first_stage = (
        load_weights(tmp_path / f"{n}.npz") for n in ("whole", "stopped", "whole/imitation")
    )
    assert all(np.array_equal(one[name], other[name]) for name in one)
    assert not np.array_equal(one["cards"], first_stage["cards"])
    views = varied_views(3)
    moves = Scholar(tmp_path / "whole.npz").decide_batch(views)
    assert all(move in view.legal for move, view in zip(moves, views, strict=True))
    # They come from the new weights: not from those that are shipped, and not from none at all.
    assert moves != Scholar().decide_batch(views)
    assert moves != decided_with_zeros(one, views, tmp_path / "zeros.npz")
