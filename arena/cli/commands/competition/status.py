"""`arena competition status`."""

import time
from typing import TYPE_CHECKING

from arena.cli.commands.competition.common import Folder
from arena.cli.console import print_json, print_result, print_table
from arena.cli.options import Json
from arena.records.wording import counted, duration_words, size_words

if TYPE_CHECKING:
    from arena.competition.health.status import CompetitionStatus


def status(folder: Folder, as_json: Json = False) -> None:
    """Say how the server is: its queue, its progress and its disk."""
    from arena.competition.folder import open_competition
    from arena.competition.health.status import competition_status

    with open_competition(folder, write=False) as store:
        found = competition_status(store)
    if as_json:
        print_json(found.as_json())
    else:
        _print_status(found)


def _print_status(found: "CompetitionStatus") -> None:
    from arena.competition.health.problems import ADVICE, in_a_word

    print_result(f"Status: {in_a_word(found.problems)}", "bold")
    for problem in found.problems:
        print_result(ADVICE[problem], "yellow")
    if found.started:
        print_result(f"Started: {_when(found.started)}")
    if found.oldest_wait is None:
        print_result("Queue: empty")
    else:
        wait = duration_words(found.oldest_wait)
        print_result(f"Queue: {counted(found.queue, 'upload')}. The oldest has waited about {wait}")
    if found.in_play:
        name, played, boards = found.in_play
        print_result(f"In play: {name}, with {played:,} of {counted(boards, 'board')} stored")
    else:
        print_result("In play: nothing")
    print_result(f"Last progress: {_when(found.last_progress) if found.last_progress else 'none yet'}")
    print_result(f"Disk: {size_words(found.disk_used)} used, {size_words(found.disk_left)} left")
    if found.largest_teams:
        print_result()
        print_table(
            ["Who uses most", ">Files", ">Logs"],
            [[each.team.name, size_words(each.files), size_words(each.logs)] for each in found.largest_teams],
        )


def _when(moment: float) -> str:
    from arena.competition.deadlines import time_words

    return f"{time_words(moment, to_the_second=True)}, about {duration_words(time.time() - moment)} ago"
