"""What a job stands on is damaged at one exact moment. The job is lost, and the bot is not blamed."""

import shutil
import tempfile
from multiprocessing import Pipe
from pathlib import Path

import pytest
import trio

from arena.bots.building import build as building
from arena.bots.packaging.locate import locate
from arena.bots.running.runtimes import add_runtime, snapshot_runtime
from arena.errors import HostFailure
from arena.processes import Lost
from arena.referee.conditions import PlayConditions
from arena.rules import Game, HouseRules, deal_board, seat_seeds
from arena.workers import worker
from arena.workers.jobs import Block, Examination, Interview, Played, Refused, StartupCheck
from arena.workers.worker import do_job
from tests.competition.uploads import LOWEST
from tests.villains import write_manifest

pytestmark = pytest.mark.slow

CONDITIONS = PlayConditions(sandbox="off")
WITH_A_BUILD = {
    "build": ["python", "-c", "import shutil; shutil.copy('bot.py', 'made.py')"],
    "run": ["python", "made.py"],
}
WITH_NO_BUILD = {"run": ["python", "bot.py"]}


def blank(folder):
    for path in folder.rglob("*"):
        if path.is_file():
            path.write_bytes(b"")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("ARENA_RUNTIMES", str(tmp_path / "links"))
    return tmp_path / "cache"


@pytest.fixture(autouse=True)
def temporary(monkeypatch):
    folder = tempfile.mkdtemp()  # a socket needs a short path
    monkeypatch.setattr(tempfile, "tempdir", folder)
    yield Path(folder)
    shutil.rmtree(folder)


def bot(folder, manifest, source=LOWEST):
    folder.mkdir()
    (folder / "bot.py").write_bytes(source)
    write_manifest(folder, **manifest)
    return locate(str(folder))


def block(package, only_leg=None):
    return Block([1], [[(1, 1, 1, 1)]], {1: package}, CONDITIONS, "secret", only_leg=only_leg)


def first_view():
    game = Game(deal_board("secret", 1), HouseRules(), seat_seeds("secret", 1))
    return game.view(game.turn)


JOBS = {
    "block": block,
    "trial": lambda package: block(package, only_leg=0),
    "examination": lambda package: Examination(package, CONDITIONS),
    "interview": lambda package: Interview(package, CONDITIONS, [first_view()]),
    "startup check": lambda package: StartupCheck(package, CONDITIONS),
}


async def outcome_of(job):
    return await do_job(job, lambda boards: None)


def once_after(monkeypatch, owner, name, harm):
    """Does the harm just as the first call of a function returns."""
    function = getattr(owner, name)

    def harmful(*arguments):
        result = function(*arguments)
        monkeypatch.setattr(owner, name, function)
        harm()
        return result

    monkeypatch.setattr(owner, name, harmful)


def is_the_arenas_failure(outcome):
    if isinstance(outcome, Refused):
        return "is missing or has been changed" in outcome.reason
    return isinstance(outcome, Lost) and "Traceback" not in outcome.reason


# A startup check looks at the build a second time, and so makes it again.
@pytest.mark.parametrize("job", ["block", "trial", "examination", "interview"])
async def test_a_build_is_damaged_just_after_it_was_found_whole(tmp_path, cache, monkeypatch, job):
    package = bot(tmp_path / "bot", WITH_A_BUILD)
    built = await building.build(package, CONDITIONS.host)
    once_after(monkeypatch, building, "first_loss", lambda: blank(built))
    assert is_the_arenas_failure(await outcome_of(JOBS[job](package)))


@pytest.mark.parametrize("job", JOBS)
async def test_a_bots_files_are_damaged_just_after_they_were_found_whole(tmp_path, cache, monkeypatch, job):
    package = bot(tmp_path / "bot", WITH_NO_BUILD)
    once_after(monkeypatch, building, "require_whole", lambda: blank(package.folder))
    assert is_the_arenas_failure(await outcome_of(JOBS[job](package)))


@pytest.mark.parametrize("damaged", ["source", "cache", "temporary folder"])
async def test_a_build_that_was_damaged_as_it_was_made_is_not_kept(
    tmp_path, cache, temporary, monkeypatch, damaged
):
    package = bot(tmp_path / "bot", WITH_A_BUILD)
    if damaged == "source":
        once_after(monkeypatch, building, "require_whole", lambda: blank(package.folder))
    else:
        folder = cache / "builds" if damaged == "cache" else temporary
        once_after(monkeypatch, type(CONDITIONS.host), "build_command", lambda: blank(folder))
    assert is_the_arenas_failure(await outcome_of(block(package)))

    played = await outcome_of(block(locate(str(tmp_path / "bot"))))
    assert isinstance(played, Played)
    assert played.rows.usage[1].incidents == 0


async def test_a_build_that_fails_because_it_was_damaged_is_not_the_bots_failure(
    tmp_path, cache, monkeypatch
):
    package = bot(tmp_path / "bot", WITH_NO_BUILD | {"build": "test -s bot.py"})
    once_after(monkeypatch, type(CONDITIONS.host), "build_command", lambda: blank(cache / "builds"))
    assert is_the_arenas_failure(await outcome_of(block(package)))


@pytest.mark.parametrize("job", JOBS)
async def test_only_one_workspace_is_damaged(tmp_path, cache, temporary, monkeypatch, job):
    def harm():
        (workspace,) = temporary.glob("arena-*")
        blank(workspace)

    package = bot(tmp_path / "bot", WITH_NO_BUILD)
    once_after(monkeypatch, type(CONDITIONS.host), "run_command", harm)
    assert is_the_arenas_failure(await outcome_of(JOBS[job](package)))


@pytest.mark.parametrize("job", ["block", "trial"])
async def test_a_runtime_was_damaged_between_jobs(tmp_path, cache, job):
    runtime = tmp_path / "runtime"
    runtime.mkdir()
    (runtime / "model").write_text("weights")
    add_runtime("models", runtime)
    snapshot_runtime("models")
    reader = b"import os\nassert open(os.environ['ARENA_RUNTIME'] + '/model').read()\n" + LOWEST
    package = bot(tmp_path / "bot", WITH_NO_BUILD | {"runtime": "models"}, reader)
    blank(runtime)
    outcome = await outcome_of(JOBS[job](package))
    assert isinstance(outcome, Refused)
    assert "model is missing or changed" in outcome.reason


@pytest.mark.parametrize("manifest", [WITH_A_BUILD, WITH_NO_BUILD, WITH_NO_BUILD | {"build": "rm *; false"}])
async def test_with_nothing_damaged_a_bots_failure_is_its_own(tmp_path, cache, manifest):
    package = bot(tmp_path / "bot", manifest, source=b"")
    examined = await outcome_of(Examination(package, CONDITIONS))
    assert examined.steps[-1].mark == "failed"


async def test_a_job_that_fails_just_as_the_organiser_leaves_ends_quietly(monkeypatch):
    organiser, theirs = Pipe()
    failed = []

    async def play_block(job, progress):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(trio.sleep_forever)
            organiser.close()
            try:
                await trio.sleep_forever()
            finally:
                failed.append(job.boards)
                raise HostFailure("the folder has gone")

    monkeypatch.setattr(worker, "_play_block", play_block)
    organiser.send(Block([1], [], {}, CONDITIONS, "secret"))
    with theirs:
        await worker._Worker(theirs).serve()
    assert failed == [[1]]
