import signal

import pytest

from arena.bots.packaging.locate import locate
from arena.records.results_folder import FILE_NAME
from arena.records.store import Store
from arena.rules import seat_seeds
from tests.commands import arena, arena_here, finish, games_of, standings_of, start_arena, wait_until
from tests.processes import children_of, workers_of
from tests.tournament.small_blocks import start_in_small_blocks
from tests.villains import villain

# The same tournament as the `finished` fixture.
SAME = ["run", "steady", "bold", "novice", "random", "--boards", 60, "--seed", "fixture"]


def stored(folder):
    with Store.open(folder) as store:
        return store.boards_played()


def is_mid_block(organiser):
    return any(len(children_of(worker)) == 4 for worker in workers_of(organiser))


@pytest.mark.slow
@pytest.mark.parametrize(("workers", "in_flight", "boards"), [(1, 1, 8), (2, 20, 60)])
def test_the_games_do_not_depend_on_workers_or_games_in_flight(
    tmp_path, finished, workers, in_flight, boards
):
    arena(*SAME, "--boards", boards, "--workers", workers, "--in-flight", in_flight, "--out", tmp_path)
    assert games_of(tmp_path) == games_of(finished)[: 4 * boards]


@pytest.mark.slow
def test_a_run_that_is_killed_and_interrupted_again_and_again_equals_an_unbroken_one(tmp_path, finished):
    out = tmp_path / "out"
    run = start_arena(*SAME, "--workers", 1, "--out", out)
    wait_until((out / FILE_NAME).exists)
    run.kill()
    finish(run, -signal.SIGKILL)

    run = start_in_small_blocks(30, "resume", out, "--workers", 1)
    wait_until(lambda: is_mid_block(run))
    run.send_signal(signal.SIGINT)
    assert "arena resume" in finish(run, 130)

    run = start_in_small_blocks(30, "resume", out, "--workers", 1)
    wait_until(lambda: stored(out) and is_mid_block(run))
    run.kill()
    run.wait()
    assert stored(out) == 30
    arena("resume", out)
    finish(run, -signal.SIGKILL)

    assert games_of(out) == games_of(finished)
    assert standings_of(out) == standings_of(finished)
    assert "already finished" in " ".join(arena("resume", out).stderr.split())
    arena_here("verify", out)


@pytest.mark.slow
def test_a_run_is_unharmed_by_a_second_one_and_counts_a_killed_workers_block_once(tmp_path, finished):
    run = start_arena(*SAME, "--workers", 1, "--out", tmp_path)
    wait_until(lambda: is_mid_block(run))
    run.send_signal(signal.SIGSTOP)
    workers_of(run)[0].kill()
    assert "another run" in arena(*SAME, "--out", tmp_path, status=2).stderr
    assert "another run" in arena("resume", tmp_path, status=2).stderr
    run.send_signal(signal.SIGCONT)
    assert "no bot is to blame" in finish(run)
    assert games_of(tmp_path) == games_of(finished)
    assert standings_of(tmp_path) == standings_of(finished)


@pytest.mark.slow
def test_other_blocks_go_on_while_a_bot_holds_up_one(tmp_path):
    bot, out = villain(tmp_path, f"--hang-on-seed={seat_seeds('s', 1)[0]}"), tmp_path / "out"
    options = ["--boards", 3, "--seed", "s", "--workers", 2, "--limit", "idle_seconds=600", "--out", out]
    run = start_in_small_blocks(1, "run", bot, "random", *options, "--limit", "backstop_seconds=600")
    try:
        wait_until(lambda: (out / FILE_NAME).exists() and stored(out) == 2, seconds=120)
    finally:
        run.send_signal(signal.SIGINT)
        finish(run, 130)
    assert {game["board"] for game in games_of(out)} == {2, 3}


@pytest.mark.slow
def test_results_stay_with_the_version_that_was_entered_whatever_its_author_does_next(tmp_path):
    bot, out = villain(tmp_path), tmp_path / "out"
    entered = locate(str(bot)).content_hash
    run = start_arena("run", bot, "random", "--boards", 1, "--workers", 1, "--out", out)
    wait_until((out / FILE_NAME).exists)
    (bot / "villain.py").write_text("raise SystemExit('half edited')")
    finish(run)
    assert standings_of(out)["villain"]["faults"] == 0
    with Store.open(out) as store:
        hashes = {entrant.name: entrant.content_hash for entrant in store.entrants().values()}
    assert hashes["villain"] == entered != locate(str(bot)).content_hash


@pytest.mark.slow
def test_four_copies_of_a_bot_tie_at_exactly_zero(tmp_path):
    arena("run", *[f"{name}=random" for name in "abcd"], "--boards", 30, "--workers", 1, "--out", tmp_path)
    assert [(r["score"], r["low"], r["high"]) for r in standings_of(tmp_path).values()] == [(0, 0, 0)] * 4


@pytest.mark.slow
def test_two_entrants_that_differ_only_in_max_batch_play_the_same_games(tmp_path):
    bots, out = [villain(tmp_path, name="one", max_batch=1), villain(tmp_path, name="all")], tmp_path / "out"
    arena("run", *bots, "--boards", 12, "--workers", 1, "--out", out)
    assert len({(game["board"], *game["plays"]) for game in games_of(out)}) == 12
    assert [(row["games"], row["faults"]) for row in standings_of(out).values()] == [(48, 0)] * 2
    arena_here("verify", out)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "games"), [(3, 36), (9, 16)])
def test_everyone_in_a_field_plays_equally_often(tmp_path, size, games):
    arena("run", *[f"bot{n}=random" for n in range(size)], "--boards", 9, "--workers", 1, "--out", tmp_path)
    assert [row["games"] for row in standings_of(tmp_path).values()] == [games] * size
    arena_here("verify", tmp_path)


def test_a_bot_that_cannot_start_is_named_with_its_stderr_and_leaves_no_folder(tmp_path):
    bot = villain(tmp_path, "--die-at-start")
    said = arena("run", bot, "random", "--workers", 1, "--out", tmp_path / "runs" / "out", status=2).stderr
    assert "'villain' cannot start" in said
    assert "the villain's model is missing" in said
    assert not (tmp_path / "runs").exists()


@pytest.mark.slow
def test_steady_beats_novice_and_novice_beats_random(tmp_path):
    arena("run", "steady", "novice", "random", "--boards", 2000, "--seed", "ladder", "--out", tmp_path)
    rows = standings_of(tmp_path)
    assert rows["steady"]["low"] > rows["novice"]["high"]
    assert rows["novice"]["low"] > rows["random"]["high"]
