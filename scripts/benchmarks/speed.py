"""The whole of `arena run` against the C dealer, and where its time goes."""

import pickle
import time
from collections.abc import Iterator
from statistics import median

from arena.records.results_folder import FILE_NAME
from arena.records.store import RunKind, Store
from arena.records.store.games import stored_games
from arena.records.store.rows import BlockRows
from arena.records.store.summaries import total_usage
from arena.rules import AllPass, Game, HouseRules, deal_board, seat_seeds
from benchmarks.dealer import dealer_rate
from benchmarks.measure import Bench, Row, Run
from sample_bots.random import Random

BOARDS = 20_000
TRIES = 3
RULES = HouseRules(all_pass=AllPass.LAST_TRICK)


def rows(bench: Bench) -> Iterator[Row]:
    runs, dealer_rates = [], []
    for _ in range(TRIES):  # in turn, so that a machine's drift falls on both
        runs.append(bench.tournament(BOARDS, "--sandbox", "on"))
        dealer_rates += [dealer_rate(bench.dealer, bench.new_path())] if bench.dealer else []
    rate, run = median(run.rate for run in runs), runs[0]
    yield Row(f"{BOARDS:,} boards, median of {TRIES}", f"{rate:,.0f} decisions/s")
    if dealer_rates:
        yield Row(f"the C dealer, best of {TRIES}", f"{max(dealer_rates):,.0f} decisions/s")
        ratio = rate / max(dealer_rates)
        yield Row("against the dealer", f"{ratio:.2f}×", "5×; never under 1.5×", ratio >= 5)
    yield Row("the same bots in one process, one core, no gRPC", f"{_ceiling():,.0f} decisions/s")

    watched = bench.tournament(BOARDS, "--sandbox", "on", watch_memory=True)
    yield Row(
        "CPU a decision: the referee's", f"{1e6 * watched.cost.own_cpu_seconds / watched.decisions:.2f} µs"
    )
    with Store.open(run.folder) as store:
        used = total_usage(store)
    yield Row(
        f"CPU a decision: the bots', after their {used.starts} starts",
        f"{1e6 * used.cpu_seconds / run.decisions:.2f} µs",
    )
    seconds = _storing_seconds(run, bench)
    yield Row("the store: the organiser's time", f"{1e6 * seconds / run.games:.1f} µs a game")
    size = (run.folder / FILE_NAME).stat().st_size / run.games
    yield Row("the store: size", f"{size:.0f} bytes a game", "under 300", size < 300)


def _ceiling(boards: int = 5_000) -> float:
    bot, decisions, began = Random(), 0, time.perf_counter()
    for board in range(1, boards + 1):
        deal, seeds = deal_board("bench", board), seat_seeds("bench", board)
        for _ in range(4):
            game = Game(deal, RULES, seeds)
            while not game.is_over:
                game.apply(bot.decide(game.view(game.turn)))
            finished = game.finished()
            decisions += len(finished.call_log) + len(finished.play_log)
    return decisions / (time.perf_counter() - began)


def _storing_seconds(run: Run, bench: Bench) -> float:
    """To take a run's games as a worker sends them, and write them to a new store."""
    with Store.open(run.folder) as store:
        rows = BlockRows()
        for record in stored_games(store):
            rows.add_game(record.board or 0, record.arm, record.leg, [1, 2, 3, 4], record)
    sent = pickle.dumps(rows)
    (folder := bench.new_path()).mkdir()
    Store.create(
        folder, "", RunKind.TOURNAMENT, RULES, "{}", lambda new: new.add_round(len(rows.deals), [], "")
    )
    began = time.perf_counter()
    with Store.open(folder, write=True) as store:
        store.add_block(store.rounds()[0], pickle.loads(sent))
    return time.perf_counter() - began
