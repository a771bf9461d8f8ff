"""The standings, for a terminal."""

from itertools import pairwise

from rich.text import Text

from arena.analysis.ratings.standings import Standing, Standings
from arena.cli.console import out, print_result, print_table
from arena.records.wording import counted, interval, pence

_BAR_WIDTH = 11


def show_standings(table: Standings, every_pair: bool = False) -> None:
    print_result(
        f"{table.name}: {counted(table.boards, 'board')}, {counted(table.games, 'game')}\n", style="bold"
    )
    ends = [end for row in table.standings for end in (row.low, row.high) if end is not None]
    scale = (min(ends), max(ends)) if ends else (0.0, 0.0)
    print_table(
        [">Rank", "Range", "Bot", ">Pence", ">95% interval", "", ">Games", ">Faults"],
        [
            [
                "out" if row.disqualified else str(row.rank or "-"),
                row.rank_range,
                row.name,
                pence(row.score),
                interval(row.low, row.high),
                _error_bar(row, *scale),
                f"{row.games:,}",
                Text(f"{row.faults:,}", style="red" if row.faults else ""),
            ]
            for row in table.standings
        ],
    )
    print_result()
    _show_gaps(table, every_pair)
    if table.duplicate_gain is not None and table.duplicate_gain > 1:
        saved = f"{1 - 1 / table.duplicate_gain:.0%} of the variance"
        print_result(
            f"Duplicate saved {saved}: random deals would need {table.duplicate_gain:.1f} times the games."
        )
    for caveat in table.caveats:
        print_result(caveat, style="yellow")
    for round_ in table.rounds[-3:]:
        if round_["secret"]:
            boards = (
                f" of boards {round_['first_board']} to {round_['last_board']}" if table.rounds[1:] else ""
            )
            print_result(f"The secret{boards}: {round_['secret']}", style="dim")


def _show_gaps(table: Standings, every_pair: bool) -> None:
    neighbours = set(pairwise(row.name for row in table.standings if row.low is not None))
    pairs = [pair for pair in table.head_to_head if every_pair or (pair.ahead, pair.behind) in neighbours]
    if pairs:
        print_table(
            ["Head to head", ">Pence", ">95% interval", "Separated?"],
            [
                [f"{p.ahead} over {p.behind}", pence(p.difference), interval(p.low, p.high), p.outlook]
                for p in pairs
            ],
        )
        print_result()


def _error_bar(row: Standing, least: float, most: float) -> Text:
    if row.low is None or row.score is None or row.high is None or least == most:
        return Text()
    low, middle, high = (
        round((x - least) / (most - least) * (_BAR_WIDTH - 1)) for x in (row.low, row.score, row.high)
    )
    line, dot = ("-", "o") if out.options.ascii_only else ("─", "●")
    return Text(" " * low + line * (middle - low) + dot + line * (high - middle), style="cyan")
