import os

import pytest

from tests.commands import arena
from tests.installing import shared_folder
from tests.processes import end_all_started
from tests.rough import FORMULA, NOTE
from tests.villains import villain


@pytest.fixture(autouse=True)
def no_process_outlives_its_test():
    yield
    end_all_started()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps the tests' builds out of the developer's own cache."""
    os.environ["ARENA_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["NUMBA_CACHE_DIR"] = str(shared_folder(tmp_path_factory) / "compiled")
    os.environ["ARENA_RUNTIMES"] = str(tmp_path_factory.mktemp("runtimes"))


@pytest.fixture(scope="session")
def finished(tmp_path_factory, private_cache):
    """A finished tournament of the four plain sample bots, for tests that only read. Copy it to change it."""
    folder = tmp_path_factory.mktemp("finished") / "out"
    bots = "steady", "bold", "novice", "random"
    arena("run", *bots, "--boards", 60, "--seed", "fixture", "--workers", 1, "--out", folder)
    return folder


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


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that lacks a tool, as CI does")


def pytest_collection_modifyitems(items):
    """The starters' builds take longest, so they begin first, and the other worker takes the rest."""
    items.sort(key=lambda item: item.path.name != "test_starters.py")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report
