"""The review of many games, as tables."""

from collections.abc import Sequence
from pathlib import Path

from arena.cli.commands.games import game_command
from arena.cli.console import print_result, print_table
from arena.cli.display.game_text import folded, leg_cell
from arena.records.review import Mistake
from arena.records.wording import HINDSIGHT, cards_words, counted, move_words, undertaking_words, words
from arena.review.totals import Finding, ReviewTotals


def show_totals(totals: ReviewTotals, source: Path, bot: str | None) -> None:
    def table(title: str, headings: list[str], rows: Sequence[list[str]]) -> None:
        """The first column names the bot, which is not worth saying of only one."""
        print_result(f"\n{title}" + ("" if rows else ": none"), "bold")
        first = 0 if bot is None else 1
        if rows:
            print_table(["Bot", *headings][first:], [row[first:] for row in rows])

    print_result(f"Review of {counted(totals.games, 'game')}" + (f" of {bot}" if bot else ""), "bold")
    print_result(
        "\n".join(folded(f"{HINDSIGHT} Prices are in pence. The field is the other players.", 0)), "dim"
    )
    play, calls = totals.play_totals(), totals.call_totals()
    mistakes, missed = totals.mistakes(), totals.missed_contracts()
    table(
        "Cards that changed the result, by role and contract",
        ["Role", "Contract", ">Games", ">Cards", ">Price", ">A game", ">The field"],
        [
            [
                *(row.bot, words(row.role), words(row.contract)),
                *(f"{count:,}" for count in (row.games, row.mistakes, row.price)),
                *(_each(row.price, row.games), _each(row.field_price, row.field_games)),
            ]
            for row in play
        ],
    )
    table(
        "Contracts that were there and were not called",
        ["Contract", ">Times", ">Price", ">A game", ">The field"],
        [
            [
                *(row.bot, words(row.contract), f"{row.missed:,}", f"{row.price:,}"),
                *(_each(row.price, row.hands), _each(row.field_price, row.field_hands)),
            ]
            for row in calls
        ],
    )
    card_count, call_count = sum(row.mistakes for row in play), sum(row.missed for row in calls)
    if mistakes:
        title = f"The costliest cards, {len(mistakes):,} of {card_count:,}"
        headings = [">Board", ">Leg", "Seat", "Contract", ">Trick", "Card", "Better", ">Price"]
        table(title, headings, list(map(_row, mistakes)))
    if missed:
        title = f"The best contracts not called, {len(missed):,} of {call_count:,}"
        table(title, [">Board", ">Leg", "Seat", "Contract", ">Price"], list(map(_row, missed)))
    if mistakes or missed:
        print_result(f"\nSee one: {game_command('review', source, (mistakes or missed)[0].record)}", "dim")
    if len(mistakes) < card_count or len(missed) < call_count:
        print_result(f"To list them all, add: --limit {max(card_count, call_count)}", "dim")


def _each(price: int, games: int) -> str:
    return f"{price / games:.1f}" if games else "-"


def _row(finding: Finding) -> list[str]:
    record, found = finding
    if isinstance(found, Mistake):
        what = [
            words(record.game.contract),
            str(finding.trick),
            move_words(found.card),
            cards_words(found.better),
        ]
    else:
        what = [undertaking_words(found.contract, found.trumps)]
    return [finding.bot, str(record.board), leg_cell(record), str(found.seat), *what, f"{found.price:,}"]
