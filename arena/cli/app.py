"""The list of commands."""

from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from arena import __version__
from arena.cli.commands import (
    ask,
    authors,
    backup,
    casual,
    compare,
    competition,
    data,
    games,
    machine,
    replay,
    results,
    review,
    solve,
    tournaments,
    tune,
    verify,
    web,
)
from arena.cli.help import PlainCommand
from arena.cli.options import TakesAField

# The commands, by who needs them.
_GROUPS: dict[str, list[Any]] = {
    "To begin with": [tournaments.demo, casual.play, web.sit],
    "For authors of bots": [
        authors.new,
        authors.check,
        compare.compare,
        tune.tune,
        replay.replay,
        ask.ask,
        authors.submit,
        authors.bridge,
    ],
    "For organisers": [
        *(tournaments.run, tournaments.resume, tournaments.extend, web.publish, web.serve),
        *(competition.competition, backup.backup, machine.cache, machine.runtime),
    ],
    "For analysts": [
        *(results.standings, results.stats, games.show_games, review.review, solve.solve),
        *(data.query, data.export, verify.verify),
    ],
}


def _name(command: Any) -> str:
    return str(command.info.name if isinstance(command, typer.Typer) else command.__name__.partition("_")[0])


class _GroupedHelp(TyperGroup):
    """Lists the commands under the headings of `_GROUPS`."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, commands in _GROUPS.items():
            names = map(_name, commands)
            with formatter.section(heading):
                formatter.write_dl(
                    [(n.ljust(width), self.commands[n].get_short_help_str(200)) for n in names]
                )


app = typer.Typer(
    cls=_GroupedHelp,
    help="Duplicate Solo Whist tournaments between bots. Begin with: arena demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

for command in chain.from_iterable(_GROUPS.values()):
    if isinstance(command, typer.Typer):
        app.add_typer(command)
    else:
        app.command(_name(command), cls=TakesAField if command is tournaments.run else None)(command)

for group in (app, competition.competition, machine.cache, machine.runtime):
    for info in group.registered_commands:
        if info.cls is not TakesAField:
            info.cls = PlainCommand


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
