import os
from importlib import import_module

import pytest

from tests.commands import arena, arena_here
from tests.order import place_of
from tests.processes import end_all_started
from tests.rough import FORMULA, NOTE
from tests.sharing import once, own_copy, shared_folder
from tests.villains import villain


@pytest.fixture(autouse=True)
def no_process_outlives_its_test():
    yield
    end_all_started()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps the tests' builds out of the developer's own cache. A test that harms a cache sets its own."""
    shared = shared_folder(tmp_path_factory)
    os.environ["ARENA_CACHE"] = str(shared.with_name("shared-cache"))
    os.environ["NUMBA_CACHE_DIR"] = str(shared / "compiled")
    os.environ["ARENA_RUNTIMES"] = str(tmp_path_factory.mktemp("runtimes"))


@pytest.fixture(scope="session")
def compiled_champion(tmp_path_factory, private_cache):
    """Fills Numba's cache, since processes that begin together would each compile the champion."""
    once(shared_folder(tmp_path_factory) / "champion", lambda _: import_module("sample_bots.champion"))


@pytest.fixture(scope="session")
def finished(tmp_path_factory, private_cache):
    """A finished tournament of the four plain sample bots, for tests that only read. Copy it to change it."""

    def play(parent):
        bots = "steady", "bold", "novice", "random"
        arena("run", *bots, "--boards", 60, "--seed", "fixture", "--workers", 1, "--out", parent / "out")

    return own_copy(tmp_path_factory, "finished", play) / "out"


@pytest.fixture(scope="session")
def rough(tmp_path_factory, private_cache):
    """Four entrants. One has a formula for a name, writes control characters in its notes, and revokes."""

    def play(parent):
        parent.mkdir()
        bot = villain(parent, f"--note={NOTE}", "--revoke=1")
        options = "--boards", 12, "--seed", "rough", "--workers", 1, "--name", 'The "{big" cup'
        arena("run", f"{FORMULA}={bot}", "steady", "bold", "random", *options, "--out", parent / "out")

    return own_copy(tmp_path_factory, "rough", play) / "out"


@pytest.fixture(scope="session")
def rough_log(rough):
    log = rough.parent / "games.jsonl"
    arena_here("export", rough, "--out", log)
    return log


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that lacks a tool, as CI does")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: place_of(item.path))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report
