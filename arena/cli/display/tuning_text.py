"""A tuning's progress and its result, for a terminal."""

from collections.abc import Callable
from pathlib import Path

from arena.bots.packaging.parameters import toml_lines
from arena.cli.console import print_json, print_result, print_status, print_table, warn
from arena.cli.display.watch import Watcher, watching
from arena.records.wording import counted, interval, pence
from arena.tournament.tuning.study import Study
from arena.tournament.tuning.tuning import Tuned, TuningObserver


class _TuningWatcher(TuningObserver):
    def __init__(self, watcher: Watcher) -> None:
        self._watcher, self._doing = watcher, ""

    def begin(self, study: Study) -> None:
        self._watcher.has_begun = True
        self._watcher.meter.restart(0, study.boards)
        bot, *field = (bot.name for bot in study.bots)
        print_status(f"Tuning {bot} against {', '.join(field)}, on {counted(study.boards, 'board')}.")

    def progress(self, boards: float, doing: str) -> None:
        if doing != self._doing:
            self._doing = doing
            print_status(f"{doing.capitalize()}...", "dim")
        self._watcher.meter.update(boards)

    def notice(self, text: str) -> None:
        warn(text)


def watch_tuning(folder: Path, tune: Callable[[TuningObserver], Tuned], as_json: bool) -> None:
    with watching(folder) as watcher:
        tuned = tune(_TuningWatcher(watcher))
    if tuned.faults:
        warn(
            f"With these values it had {counted(tuned.faults, 'fault')} in the test. "
            f"The penalties are counted."
        )
    if as_json:
        print_json(tuned.as_json())
    else:
        _show(tuned)


def _show(tuned: Tuned) -> None:
    gain = tuned.gain
    verdict = f"Tuning made {tuned.name} stronger." if tuned.has_gained else "No gain was found."
    print_result(verdict, "bold")
    print_result(
        f"Against the starting values, its choice makes {pence(gain.difference)} pence a game "
        f"over {gain.boards:,} fresh boards (95%: {interval(gain.low, gain.high)}).\n"
    )
    print_table(
        ["Parameter", ">Start", ">Choice", ">Worth", ">95%", "Matters"],
        [
            [
                *(key, str(tuned.start[key]), str(tuned.params[key])),
                *(pence(worth.difference), interval(worth.low, worth.high)),
                "yes" if worth.low > 0 else "yes, for the worse" if worth.high < 0 else "not clearly",
            ]
            for key, worth in sorted(tuned.worths.items(), key=lambda item: -item[1].difference)
        ],
    )
    print_result("\nWorth is the pence a game that it loses if that one value is put back.", "dim")
    if tuned.has_gained:
        print_result("\nFor bot.toml:\n\n" + "\n".join(toml_lines(tuned.params)))
    else:
        print_result("\nKeep the starting values. A small gain may need more --boards to show.")
