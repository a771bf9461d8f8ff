"""Commands that read results."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.console import show, show_json
from arena.cli.options import Folder, Json
from arena.records.wording import counted


class Format(StrEnum):
    JSONL = "jsonl"


def standings(folder: Folder, as_json: Json = False) -> None:
    """Print the rankings, with 95% intervals."""
    from arena.analysis.standings import standings_of
    from arena.cli.standings_table import show_standings
    from arena.records.store import Store

    with Store.open(folder) as store:
        table = standings_of(store)
    if as_json:
        show_json(table.as_json())
    else:
        show_standings(table)


def export(
    folder: Folder,
    format_: Annotated[Format, typer.Option("--format", help="The kind of file.")] = Format.JSONL,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Standard output by default.")] = None,
) -> None:
    """Write out the games."""
    from arena.records.export import replacing
    from arena.records.jsonl import write_jsonl
    from arena.records.store import Store
    from arena.records.stored_games import stored_games

    with Store.open(folder) as store:
        if out is None:
            write_jsonl(stored_games(store), sys.stdout)
            return
        with replacing(out) as draft, draft.open("w", encoding="utf-8") as file:
            write_jsonl(stored_games(store), file)


def verify(
    source: Annotated[
        Path, typer.Argument(metavar="DIR|FILE.jsonl", help="A tournament, or a log of games.")
    ],
    secret: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Check the deals against this secret too.")
    ] = None,
) -> None:
    """Referee every recorded game again, and name the first thing that is wrong."""
    from arena.cli.progress import Meter
    from arena.records.database import is_store
    from arena.records.store import Store
    from arena.rules.dealing import commitment
    from arena.tournament.audit import audit_log, audit_store

    if not is_store(source):
        games = sum(1 for _ in audit_log(source, secret or []))
        show(f"OK: {counted(games, 'game')}, legal, complete and rightly scored.")
        for text in secret or []:
            show(f"The deals come from a secret whose SHA-256 is {commitment(text)}")
        return
    games = 0
    with Store.open(source) as store, Meter("games") as meter:
        meter.restart(0, store.db.execute("SELECT count(*) FROM game").fetchone()[0])
        for games, _ in enumerate(audit_store(store, secret or []), start=1):
            if games % 500 == 0:
                meter.update(games)
        rounds = store.rounds()
    show(
        f"OK: {counted(games, 'game')}, legal, complete and rightly scored, with seats rotated as scheduled."
    )
    for round_ in rounds:
        boards = f"Boards {round_.boards[0]} to {round_.boards[-1]}"
        if round_.deals_file:
            show(f"{boards} come from {round_.deals_file}, so there is no secret to check them against.")
        else:
            state = "" if round_.is_revealed else ", not yet revealed,"
            show(f"{boards} match the secret{state} whose SHA-256 is {round_.commitment}")
