"""What an author waits for: each starter's first `arena play`, from an empty cache, and the next ones."""

import re
from collections.abc import Iterator
from pathlib import Path

from arena.bots.packaging.package import MANIFEST_NAME
from arena.bots.packaging.starters import STRATEGY_FILES, write_starter
from arena.bots.running.workspace import remove_tree
from benchmarks.measure import ARENA, Bench, Row, measure

MOST_FOR_A_RUST_EDIT = 0.25  # of the first play


def rows(bench: Bench) -> Iterator[Row]:
    for language, strategy in STRATEGY_FILES.items():
        bot, cache = bench.new_path(), bench.new_path()
        write_starter(language, bot)
        first = _seconds_to_play(bot, cache)
        _edit(bot / strategy, r"expects ", "hopes for ")
        edited = _seconds_to_play(bot, cache)
        _edit(bot / MANIFEST_NAME, r"solo_tricks = \S+", "solo_tricks = 5")
        tuned = _seconds_to_play(bot, cache)
        remove_tree(cache)

        yield Row(f"{language}: the first play", f"{first:.1f} s")
        after_edit = Row(f"{language}: after an edit", f"{edited:.1f} s, {edited / first:.0%} of the first")
        if language == "rust":
            is_met = edited <= MOST_FOR_A_RUST_EDIT * first
            after_edit = after_edit._replace(target=f"at most {MOST_FOR_A_RUST_EDIT:.0%}", is_met=is_met)
        yield after_edit
        yield Row(f"{language}: after a change to [params]", f"{tuned:.1f} s")


def _seconds_to_play(bot: Path, cache: Path) -> float:
    return measure(["env", f"ARENA_CACHE={cache}", *ARENA, "play", bot, "--seed", "bench"]).seconds


def _edit(file: Path, pattern: str, replacement: str) -> None:
    text, changes = re.subn(pattern, replacement, file.read_text("utf-8"))
    if not changes:
        raise SystemExit(f"{file} has no '{pattern}' to change")
    file.write_text(text, "utf-8")
