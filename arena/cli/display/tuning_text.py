"""A tuning's progress and its result, for a terminal."""

from collections.abc import Callable
from pathlib import Path

from arena.analysis.ratings.fit import MIN_BOARDS
from arena.bots.packaging.parameters import toml_lines
from arena.cli.console import print_json, print_result, print_status, print_table, warn
from arena.cli.display.watch import Watcher, watching
from arena.records.wording import counted, interval, pence
from arena.tuning.study import Study
from arena.tuning.trials import CompanionFaults
from arena.tuning.tuning import Gain, Tuned, TuningObserver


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
    verdict = f"Tuning made {tuned.name} stronger." if tuned.has_gained else "No gain was found."
    print_result(verdict, "bold")
    print_result(_test_words(tuned.gain))
    _show_companions(tuned.companion_faults)
    print_result()
    by_worth = sorted(tuned.worths.items(), key=lambda item: (item[1].too_few_boards, -item[1].difference))
    print_table(
        ["Parameter", ">Start", ">Choice", ">Worth", ">95%", "Matters"],
        [[key, str(tuned.start[key]), str(tuned.params[key]), *_cells(worth)] for key, worth in by_worth],
    )
    print_result("\nWorth is the pence a game that it loses if that one value is put back.", "dim")
    if any(worth.too_few_boards for worth in tuned.worths.values()):
        print_result(
            f"A value that changed the pence on fewer than {MIN_BOARDS} boards may do nothing, or may need "
            "more --boards. If it changed none, it stays at its start.",
            "dim",
        )
    if tuned.has_gained:
        print_result("\nFor bot.toml:\n\n" + "\n".join(toml_lines(tuned.params)))
    else:
        print_result("\nKeep the starting values. A small gain may need more --boards to show.")


def _test_words(gain: Gain) -> str:
    if gain.too_few_boards:
        return (
            f"Against the starting values, the search changed the pence on {gain.boards_differed} of "
            f"{gain.boards:,} fresh boards: too few boards to tell."
        )
    if gain.boards_differed == 0:
        return "Its choice is the starting values."
    return (
        f"Against the starting values, its choice makes {pence(gain.difference)} pence a game "
        f"over {gain.boards:,} fresh boards (95%: {interval(gain.low, gain.high)})."
    )


def _show_companions(faults: CompanionFaults) -> None:
    for name, count in faults.counts.items():
        print_result(
            f"The companion {name} had {counted(count, 'fault')}. "
            "In those games the tuning was against the stand-in.",
            "yellow",
        )
    if faults.unrecorded_games:
        games = counted(faults.unrecorded_games, "game")
        print_result(f"An older arena played {games}, and kept no record of the companions' faults.", "dim")


def _cells(worth: Gain) -> list[str]:
    """The columns Worth, 95% and Matters."""
    if worth.too_few_boards:
        return ["-", "-", "too few boards"]
    if worth.boards_differed == 0:
        return ["-", "-", "left as it was"]
    matters = "not clearly"
    if worth.low > 0:
        matters = "yes"
    elif worth.high < 0:
        matters = "yes, for the worse"
    return [pence(worth.difference), interval(worth.low, worth.high), matters]
