"""What the sandbox costs. Runs with and without it alternate, so that a machine's drift falls on both."""

from collections.abc import Callable, Iterator
from statistics import median

import trio

from arena.bots.building.build import build
from arena.bots.packaging.locate import locate
from arena.bots.running.sandbox.sandbox import sandbox_problem
from arena.referee.bot_player import BotPlayer
from arena.referee.conditions import PlayConditions, SandboxMode
from benchmarks.measure import Bench, Row

BOARDS = 10_000
PAIRS_OF_RUNS = 5
PAIRS_OF_STARTS = 40


def rows(bench: Bench) -> Iterator[Row]:
    if problem := sandbox_problem():
        yield Row(f"not measured: {problem}", "")
        return
    rates = _pairs(
        PAIRS_OF_RUNS, lambda sandbox: bench.tournament(BOARDS, "--seed", "bench", "--sandbox", sandbox).rate
    )
    losses = [1 - on / off for on, off in rates]
    yield Row("throughput lost", f"{median(losses):.1%}", "under 10%", median(losses) < 0.1)
    yield Row(f"its range in {len(losses)} pairs", f"{min(losses):.1%} to {max(losses):.1%}")
    starts = _pairs(PAIRS_OF_STARTS, lambda sandbox: 1000 * trio.run(_seconds_to_hello, sandbox))
    yield Row("a start without it", f"{median(off for _, off in starts):.0f} ms")
    added = median(on - off for on, off in starts)
    yield Row("added to a start", f"{added:+.0f} ms", "under 50 ms", added < 50)


def _pairs(count: int, measure: Callable[[SandboxMode], float]) -> list[tuple[float, float]]:
    """Measures with the sandbox on and off, taking turns to go first."""
    modes: tuple[SandboxMode, ...] = ("on", "off")
    for sandbox in modes:
        trio.run(_seconds_to_hello, sandbox)  # each has its own build of the bot
    pairs = []
    for number in range(count):
        found = {sandbox: measure(sandbox) for sandbox in (modes[::-1] if number % 2 else modes)}
        pairs.append((found["on"], found["off"]))
    return pairs


async def _seconds_to_hello(sandbox: SandboxMode) -> float:
    package, conditions = locate("random"), PlayConditions(sandbox=sandbox)
    player = BotPlayer(package, await build(package, conditions.host), conditions)
    async with trio.open_nursery() as nursery:
        try:
            await player.start(nursery)
        finally:
            await player.stop()
    return player.usage.startup_seconds
