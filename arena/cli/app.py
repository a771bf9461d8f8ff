"""The list of commands."""

from typing import Annotated

import typer

from arena import __version__
from arena.cli import (
    authors,
    casual,
    compare,
    data,
    games,
    machine,
    organisers,
    replay,
    results,
    review,
    solve,
    tournaments,
    web,
)

app = typer.Typer(
    help="Duplicate Solo Whist tournaments between bots. Begin with: arena demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

for command in (
    tournaments.demo,
    tournaments.run,
    tournaments.resume,
    tournaments.extend,
    compare.compare,
    authors.new,
    authors.check,
    casual.play,
    web.sit,
    authors.bridge,
    authors.submit,
    results.standings,
    results.stats,
    games.show_games,
    replay.replay,
    review.review,
    solve.solve,
    data.query,
    data.export,
    results.verify,
    web.publish,
    web.serve,
):
    app.command(command.__name__.partition("_")[0])(command)
app.add_typer(organisers.competition, name="competition")
app.add_typer(machine.cache, name="cache")
app.add_typer(machine.runtime, name="runtime")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"solo-arena {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass
