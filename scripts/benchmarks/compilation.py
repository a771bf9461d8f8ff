"""What compiling the hot path gains, and what the hand-written wire code gains over the protobuf library."""

import shutil
import site
import subprocess
import time
import venv
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

import arena
from arena.protocol import arena_pb2 as pb
from arena.protocol.batches import BatchWriter
from arena.protocol.bot_side import Memory
from arena.rules import AllPass, Game, HouseRules, Seat, View, deal_board, seat_seeds
from benchmarks.measure import Bench, Row

BOARDS = 5_000
TRIES = 3
GAMES_IN_A_BATCH = 2_000
RULES = HouseRules(all_pass=AllPass.LAST_TRICK)


def rows(bench: Bench) -> Iterator[Row]:
    plain = _uncompiled_arena(bench.new_path())
    pairs = [
        (
            bench.tournament(BOARDS, "--sandbox", "off"),
            bench.tournament(BOARDS, "--sandbox", "off", command=plain),
        )
        for _ in range(TRIES)
    ]
    slower = median(compiled.rate / uncompiled.rate for compiled, uncompiled in pairs)
    yield Row(f"a run of {BOARDS:,} boards, not compiled: time, median of {TRIES}", f"{slower:.1f}×")
    yield from _wire_rows()


def _uncompiled_arena(folder: Path) -> list[str]:
    """The command of an environment that has the arena's source alone, and borrows this one's libraries."""
    venv.create(folder, symlinks=True)
    (libraries,) = folder.glob("lib/python*/site-packages")
    for package in ("arena", "sample_bots"):
        source = Path(arena.__file__).parent.with_name(package)
        shutil.copytree(source, libraries / package, ignore=shutil.ignore_patterns("*.so"))
    (libraries / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    python = str(folder / "bin" / "python")
    subprocess.run([python, "-m", "compileall", "-q", libraries], check=True)
    return [python, "-P", "-m", "arena"]


def _wire_rows() -> Iterator[Row]:
    """The library is given every value ready made, and makes no views, so its times are lower bounds."""
    turns = list(_turns_of_one_seat())

    def write() -> list[bytes]:
        writer = BatchWriter()
        return [writer.write(number, batch, [], 0, 0) for number, batch in enumerate(turns, start=1)]

    def read() -> None:
        memory = Memory(RULES)
        for data in written:
            memory.read_batch(data)

    def write_by_library() -> None:
        for fields in ready_made:
            pb.PlayResponse(**fields).SerializeToString()

    def read_by_library() -> None:
        for data in written:
            for d in pb.PlayResponse.FromString(data).batch.decisions:
                _ = d.game_id, d.kind, d.seat, d.contract, d.trumps, [*d.legal_cards], [*d.tricks_won]
                _ = [*d.declarers], [(event.seat, event.card or event.call) for event in d.events]

    written = write()
    ready_made = [_as_fields(pb.PlayResponse.FromString(data)) for data in written]
    decisions = sum(map(len, turns))
    for what, ours, theirs in (("writing", write, write_by_library), ("reading", read, read_by_library)):
        own, library = (1e6 * _seconds(work) / decisions for work in (ours, theirs))
        yield Row(
            f"{what} a decision: ours, and the library's",
            f"{own:.2f} and {library:.2f} µs: {library / own:.1f}×",
        )


def _turns_of_one_seat() -> Iterator[list[tuple[int, View]]]:
    games = [
        Game(deal_board("wire", n), RULES, seat_seeds("wire", n)) for n in range(1, GAMES_IN_A_BATCH + 1)
    ]
    while True:
        for game in games:
            while not game.is_over and game.turn is not Seat.NORTH:
                game.apply(game.view(game.turn).legal[0])
        if not (batch := [(n, game.view(game.turn)) for n, game in enumerate(games) if not game.is_over]):
            return
        yield batch
        for number, view in batch:
            games[number].apply(view.legal[0])


def _as_fields(value: Any) -> Any:
    if hasattr(value, "ListFields"):
        return {field.name: _as_fields(inner) for field, inner in value.ListFields()}
    return value if isinstance(value, int | float | str) else list(map(_as_fields, value))


def _seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        began = time.process_time()
        work()
        return time.process_time() - began

    return min(once() for _ in range(TRIES))
