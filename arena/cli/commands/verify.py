"""`arena verify`."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.console import print_result
from arena.cli.options import GameSource
from arena.records.wording import counted

if TYPE_CHECKING:
    from arena.records.store import Store


def verify(
    source: GameSource,
    secret: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Check the deals against this secret too.")
    ] = None,
    standings: Annotated[
        Path | None,
        typer.Option(metavar="FILE.json", help="Check that these standings follow from all the games."),
    ] = None,
) -> None:
    """Referee every recorded game again, and name the first thing that is wrong."""
    from arena.records.source import open_source
    from arena.records.store import Store
    from arena.records.store.database import is_store
    from arena.tournament.audit.published import read_published
    from arena.tournament.audit.rebuilding import rebuilt_store

    published = standings and read_published(standings)
    with ExitStack() as opened:
        if is_store(source):
            store = opened.enter_context(Store.open(source))
        elif published:
            store = opened.enter_context(
                rebuilt_store(opened.enter_context(open_source(source)).path, published)
            )
        else:
            _verify_games_alone(source, secret or [])
            return
        games = _audited_games(store, secret or [], source)
        rounds, unchecked = store.rounds(), []
        if standings and published:
            from arena.tournament.audit.ratings import audit_standings, taken_on_trust

            audit_standings(store, published, standings)
            unchecked = list(taken_on_trust(store, published))
    rotated = "rotated as scheduled" if all(round_.entrants for round_ in rounds) else "rotated"
    print_result(f"OK: {counted(games, 'game')}, legal, complete and rightly scored, with seats {rotated}.")
    for _, (round_, *stages) in groupby(rounds, lambda r: (r.commitment, r.deals_file)):
        boards = f"Boards {round_.first_board} to {[round_, *stages][-1].last_board}"
        if round_.deals_file:
            print_result(
                f"{boards} come from {round_.deals_file}, so there is no secret to check them against."
            )
        elif round_.secret:
            state = "" if round_.is_revealed else ", not yet revealed,"
            print_result(f"{boards} match the secret{state} whose SHA-256 is {round_.commitment}")
    if standings:
        print_result(f"The ratings, intervals and ranks in {standings} follow from these games.")
    for what in unchecked:
        print_result(f"Not checked: {what}.", "yellow")


def _audited_games(store: "Store", secrets: Sequence[str], source: Path) -> int:
    from arena.cli.display.progress import Meter
    from arena.records.store.summaries import count_games
    from arena.tournament.audit.games import audit_store

    games = 0
    with Meter("games") as meter:
        meter.restart(0, count_games(store))
        for games, _ in enumerate(audit_store(store, secrets, source if source.is_file() else None), start=1):
            if games % 500 == 0:
                meter.update(games)
    return games


def _verify_games_alone(log: Path, secrets: Sequence[str]) -> None:
    from arena.rules.dealing import commitment
    from arena.tournament.audit.games import audit_log

    games = sum(1 for _ in audit_log(log, secrets))
    print_result(f"OK: {counted(games, 'game')}, each legal and rightly scored.")
    for secret in secrets:
        print_result(f"The deals come from a secret whose SHA-256 is {commitment(secret)}")
    print_result(
        f"Not checked: {'' if secrets else 'the deals, '}who sat where, whether games are missing or "
        "doubled, and the ratings. To check those, add: --standings standings.json",
        "yellow",
    )
