"""The standings, for a terminal."""

from itertools import pairwise

from rich.text import Text

from arena.analysis.ratings.standings import Standing, Standings, by_secret
from arena.cli.console import out, print_result, print_table
from arena.inputs.text import printable
from arena.records.wording import counted, interval, listed, pence

_BAR_WIDTH = 11


def show_standings(table: Standings, every_pair: bool = False) -> None:
    title = table.name if table.table == "all" else f"{table.name}, {table.table.replace('-', ' ')}"
    print_result(f"{title}: {counted(table.rated_boards, 'board')}, {counted(table.games, 'game')}\n", "bold")
    ends = [end for row in table.standings for end in (row.low, row.high) if end is not None]
    scale = (min(ends), max(ends)) if ends else (0.0, 0.0)
    print_table(
        [">Rank", "Range", "Bot", ">Pence", ">95% interval", "", ">Games", ">Faults"],
        [
            [
                "out" if row.is_out else str(row.team_rank or "-") if row.team else "",
                row.rank_range if row.team else "",
                Text(printable(row.name), style="" if row.team else "dim"),
                pence(row.score),
                interval(row.low, row.high),
                _error_bar(row, *scale),
                f"{row.games:,}",
                Text(f"{row.faults:,}", style="red" if row.faults else ""),
            ]
            for row in table.standings
        ],
    )
    print_result(f"\nA rating is the pence won in a game against {table.against}.", "dim")
    if table.is_paired_unevenly:
        print_result("Some bots played fewer boards, so ranks and differences go by shared boards.", "dim")
    print_result()
    winners = (
        f"The {'winners are' if table.winners[1:] else 'winner is'} {listed(table.winners)}."
        if table.winners and table.anchors
        else None
    )
    if outcome := " ".join(filter(None, [winners, table.places_in_words])):
        print_result(f"{outcome}\n", "bold")
    _show_gaps(table, every_pair)
    if table.duplicate_gain is not None and table.duplicate_gain > 1:
        saved = f"{1 - 1 / table.duplicate_gain:.0%} of the variance"
        print_result(
            f"Duplicate saved {saved}: random deals would need {table.duplicate_gain:.1f} times the games."
        )
    for caveat in table.caveats:
        print_result(caveat, style="yellow")
    dealt = by_secret(table.rounds)
    for round_ in dealt[-3:]:
        if round_["secret"]:
            boards = f" of boards {round_['first_board']} to {round_['last_board']}" if dealt[1:] else ""
            print_result(f"The secret{boards}: {round_['secret']}", style="dim")


def _show_gaps(table: Standings, every_pair: bool) -> None:
    neighbours = set(pairwise(row.name for row in table.teams if row.low is not None))
    pairs = [pair for pair in table.head_to_head if every_pair or (pair.ahead, pair.behind) in neighbours]
    if pairs:
        print_table(
            ["Head to head", ">Pence", ">95% interval", "Separated?"],
            [
                [f"{p.ahead} over {p.behind}", pence(p.difference), interval(p.low, p.high), p.outlook]
                for p in pairs
            ],
        )
        if len(pairs) < len(table.head_to_head):
            print_result(
                "For the other pairs, give `arena standings` the option --head-to-head.", style="dim"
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
