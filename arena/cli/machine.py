"""Commands that prepare this machine for other people's bots."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.console import say, show, show_table, warn
from arena.cli.options import SandboxChoice

cache = typer.Typer(
    help="Libraries for builds without the network, and finished builds.", no_args_is_help=True
)
runtime = typer.Typer(help="Read-only environments that bots can ask for by name.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", help='As in a bot.toml\'s runtime = "NAME".')]


@cache.command()
def fill(
    languages: Annotated[
        list[str] | None, typer.Argument(metavar="[LANGUAGE...]", help="All that are installed, by default.")
    ] = None,
    sandbox: SandboxChoice = None,
) -> None:
    """Fetch the starters' libraries, so that bots like them build without the network."""
    import trio

    from arena.bots.build import MissingTool
    from arena.bots.dependencies import PROJECT_FILES
    from arena.bots.starters import language_named
    from arena.tournament.libraries import fetch_libraries
    from arena.tournament.plan import Request, conditions_for

    conditions = conditions_for(Request(sandbox=sandbox)).settled(warn)
    for language in [language_named(text) for text in languages or PROJECT_FILES]:
        if language not in PROJECT_FILES:
            show(f"{language}: there is nothing to fetch")
            continue
        say(f"Building the {language} starter...", style="dim")
        try:
            trio.run(fetch_libraries, language, conditions)
            show(f"{language}: ready to build without the network")
        except MissingTool as error:
            if languages:
                raise
            warn(f"{language} is skipped: {error}")


@cache.command()
def clear() -> None:
    """Remove all builds and fetched libraries. Tournaments keep their own copies of bots."""
    from arena.bots.workspace import remove_tree
    from arena.cache import cache_folder

    for shelf in ("builds", "dependencies", "sources"):
        remove_tree(cache_folder() / shelf)
    show(f"Cleared {cache_folder()}")


@runtime.command()
def add(
    name: Name,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A virtual environment, or any folder.")],
) -> None:
    """Offer a folder to bots. They get its bin on their PATH, and its Python libraries."""
    from arena.bots.runtimes import add_runtime

    add_runtime(name, folder)
    show(f'A bot can now have {folder.resolve()}, read-only, with this in its bot.toml: runtime = "{name}"')


@runtime.command()
def remove(name: Name) -> None:
    """Stop offering a runtime. Its folder is left alone."""
    from arena.bots.runtimes import remove_runtime

    remove_runtime(name)


@runtime.command("list")
def list_runtimes() -> None:
    """Show the runtimes that are offered."""
    from arena.bots.runtimes import runtimes

    show_table(["Runtime", "Folder"], [[name, str(folder)] for name, folder in runtimes().items()])
