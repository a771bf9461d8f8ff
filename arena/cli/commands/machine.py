"""Commands that prepare this machine for other people's bots."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.console import print_result, print_status, print_table, warn
from arena.cli.options import SandboxChoice
from arena.records.wording import counted

cache = typer.Typer(
    name="cache", help="Libraries for builds without the network, and finished builds.", no_args_is_help=True
)
runtime = typer.Typer(
    name="runtime", help="Read-only environments that bots can ask for by name.", no_args_is_help=True
)

Name = Annotated[str, typer.Argument(metavar="NAME", help='As in a bot.toml\'s runtime = "NAME".')]


@cache.command()
def fill(
    languages: Annotated[
        list[str] | None, typer.Argument(metavar="[LANGUAGE...]", help="All that are installed, by default.")
    ] = None,
    sandbox: SandboxChoice = None,
) -> None:
    """Build the starters' libraries now. Otherwise the first bot that needs them waits for that."""
    import trio

    from arena.bots.building.build import MissingTool, keep_libraries
    from arena.bots.building.dependencies import PROJECT_FILES, turn_at
    from arena.bots.packaging.starters import language_named
    from arena.tournament.plan import RunOptions

    async def fetch(language: str) -> None:
        async with turn_at(language):
            await keep_libraries(language, host)

    host = RunOptions(sandbox=sandbox).conditions().settled(warn).host
    for language in [language_named(text) for text in languages or PROJECT_FILES]:
        if language not in PROJECT_FILES:
            print_result(f"{language}: there is nothing to fetch")
            continue
        print_status(f"Building the {language} starter...", style="dim")
        try:
            trio.run(fetch, language)
            print_result(f"{language}: ready to build without the network")
        except MissingTool as error:
            if languages:
                raise
            warn(f"{language} is skipped: {error}")


@cache.command()
def clear() -> None:
    """Remove the builds and libraries that are not in use. Tournaments keep their own copies of bots."""
    from arena.bots.building.clearing import clear_cache
    from arena.cache import cache_folder

    if kept := clear_cache():
        print_result(f"Cleared {cache_folder()}, except the libraries and {counted(kept, 'folder')} in use.")
    else:
        print_result(f"Cleared {cache_folder()}")


@runtime.command()
def add(
    name: Name,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A virtual environment, or any folder.")],
) -> None:
    """Offer a folder to bots. They get its bin on their PATH, and its Python libraries."""
    from arena.bots.running.runtimes import add_runtime

    add_runtime(name, folder)
    print_result(
        f'A bot can now have {folder.resolve()}, read-only, with this in its bot.toml: runtime = "{name}"'
    )


@runtime.command()
def remove(name: Name) -> None:
    """Stop offering a runtime. Its folder is left alone."""
    from arena.bots.running.runtimes import remove_runtime

    remove_runtime(name)


@runtime.command("list")
def list_runtimes() -> None:
    """Show the runtimes that are offered."""
    from arena.bots.running.runtimes import runtimes

    print_table(["Runtime", "Folder"], [[name, str(folder)] for name, folder in runtimes().items()])
