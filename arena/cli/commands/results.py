"""Commands that read results."""

from typing import Annotated

import typer

from arena.cli.console import print_json, print_result
from arena.cli.options import Folder, GameSource, Json
from arena.records.wording import counted


def standings(
    folder: Folder,
    as_json: Json = False,
    head_to_head: Annotated[
        bool, typer.Option("--head-to-head", help="Give the difference for every pair, not only neighbours.")
    ] = False,
) -> None:
    """Print the rankings, with 95% intervals."""
    from arena.cli.display.comparison_text import show_comparison
    from arena.cli.display.standings_table import show_standings
    from arena.records.store import Store
    from arena.tournament.kinds import run_of

    with Store.open(folder) as store:
        table, comparison = run_of(store).standings(), run_of(store).comparison()
    if as_json:
        print_json(table.as_json())
    elif comparison:
        show_comparison(comparison, folder)
    else:
        show_standings(table, head_to_head)


def stats(
    folder: Folder,
    name: Annotated[str | None, typer.Argument(metavar="[BOT]", help="One bot, in detail.")] = None,
    bot: Annotated[str | None, typer.Option(metavar="NAME", help="The same as giving BOT.")] = None,
    as_json: Json = False,
) -> None:
    """Show where the pence go: calls, contracts, roles, seats, passes, time, faults and pair synergy."""
    from arena.analysis.stats import stats_of
    from arena.cli.display.stats_tables import show_bot, show_field
    from arena.records.store import Store

    with Store.open(folder) as store:
        chosen = None if (name := name or bot) is None else store.names()[store.entrant_named(name)]
        found = stats_of(store)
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


def verify(
    source: GameSource,
    secret: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Check the deals against this secret too.")
    ] = None,
) -> None:
    """Referee every recorded game again, and name the first thing that is wrong."""
    from arena.cli.display.progress import Meter
    from arena.records.store import Store
    from arena.records.store.database import is_store
    from arena.records.store.summaries import count_games
    from arena.rules.dealing import commitment
    from arena.tournament.audit import audit_log, audit_store

    if not is_store(source):
        games = sum(1 for _ in audit_log(source, secret or []))
        print_result(f"OK: {counted(games, 'game')}, legal, complete and rightly scored.")
        for text in secret or []:
            print_result(f"The deals come from a secret whose SHA-256 is {commitment(text)}")
        return
    games = 0
    with Store.open(source) as store, Meter("games") as meter:
        meter.restart(0, count_games(store))
        for games, _ in enumerate(audit_store(store, secret or []), start=1):
            if games % 500 == 0:
                meter.update(games)
        rounds = store.rounds()
    print_result(
        f"OK: {counted(games, 'game')}, legal, complete and rightly scored, with seats rotated as scheduled."
    )
    for round_ in rounds:
        boards = f"Boards {round_.boards[0]} to {round_.boards[-1]}"
        if round_.deals_file:
            print_result(
                f"{boards} come from {round_.deals_file}, so there is no secret to check them against."
            )
        else:
            state = "" if round_.is_revealed else ", not yet revealed,"
            print_result(f"{boards} match the secret{state} whose SHA-256 is {round_.commitment}")
