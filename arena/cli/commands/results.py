"""Commands that read results."""

from typing import Annotated

import typer

from arena.cli.console import print_json, print_result, warn
from arena.cli.options import GameSource, Json
from arena.errors import ArenaError, suggest


def standings(
    folder: GameSource,
    as_json: Json = False,
    head_to_head: Annotated[
        bool, typer.Option("--head-to-head", help="Give the difference for every pair, not only neighbours.")
    ] = False,
    other: Annotated[
        str | None,
        typer.Option("--table", metavar="NAME", help="In a competition: provisional, or an earlier final-N."),
    ] = None,
) -> None:
    """Print the rankings, with 95% intervals."""
    from arena.cli.display.comparison_text import show_comparison
    from arena.cli.display.standings_table import show_standings
    from arena.results import open_run

    with open_run(folder) as run:
        others = run.other_tables()
        shown = others.get(other or "", run)
        table = shown.standings()
        if other not in (None, table.table):
            raise ArenaError(f"there is no table '{other}'. {suggest(other or '', [table.table, *others])}")
        for lead in shown.leads_on_leaders(table):
            table.caveats.append(f"A lead on unfair play, which is not a verdict: {lead.sentence}")
        comparison = run.comparison()
        verdict = {"comparison": comparison.as_json()} if comparison and as_json else {}
        if comparison and not as_json:
            show_comparison(comparison, folder, run.is_over())
            return
    if as_json:
        print_json(table.as_json() | verdict)
        return
    show_standings(table, head_to_head)
    if others and other is None:
        print_result(f"For earlier results, add --table and one of: {', '.join(others)}", "dim")


def stats(
    folder: GameSource,
    name: Annotated[str | None, typer.Argument(metavar="[BOT]", help="One bot, in detail.")] = None,
    bot: Annotated[str | None, typer.Option(metavar="NAME", help="The same as giving BOT.")] = None,
    as_json: Json = False,
) -> None:
    """Show where the pence go: calls, contracts, roles, choices, time, metrics, faults and fair play."""
    from arena.analysis.stats import stats_of
    from arena.cli.display.stats_tables import show_bot, show_field
    from arena.results import open_run
    from arena.tournament.settings import Settings

    with open_run(folder) as run:
        store = run.store
        name = name or bot
        chosen = None if name is None else store.names()[store.entrant_named(name)]
        for caveat in run.gaps():
            warn(caveat)
        found = stats_of(store, Settings.of(store).conditions.limits.decision_seconds)
    if chosen is not None:
        found = found.about(chosen)
    if as_json:
        print_json(found.as_json())
    elif not any(entry.hands for entry in found.bots):
        print_result("No games have been played yet.")
    elif chosen is None:
        show_field(found)
    else:
        show_bot(found, found.bots[0])
