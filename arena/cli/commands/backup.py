"""`arena backup`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.console import print_result
from arena.errors import CheckFailed
from arena.records.wording import size_words


def backup(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of results, of any kind.")],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A new or empty folder.")],
) -> None:
    """Copy a results folder as it is at one moment, even while it is being written."""
    from arena.results.backup import back_up
    from arena.results.kept_bots import loss_words

    made = back_up(folder, out)
    if made.lost:
        raise CheckFailed(
            f"{out} has all that is left of {folder}, but {loss_words(folder, made.lost)} "
            "Put them back from an earlier backup."
        )
    print_result(f"{out} is a whole copy of {folder}. It takes {size_words(made.size)}.")
