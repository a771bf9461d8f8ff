"""Notes which copies of a bot use each build, so that one folder of results never clears another's."""

import json
from contextlib import suppress
from pathlib import Path

USERS = ".users"  # beside a build: a line for each folder that has asked for it


def note_builder(place: Path, bot: Path) -> None:
    """`bot` is the folder that the build at `place` is about to be made from."""
    place.with_suffix(USERS).touch()
    note_user(place, bot)


def note_user(place: Path, bot: Path) -> None:
    """A build from an earlier release has no list, and gets none: nobody knows who else needs it."""
    with suppress(OSError):
        if bot not in users_of(place):
            with place.with_suffix(USERS).open("a", encoding="utf-8") as file:
                file.write(_line(bot))


def users_of(place: Path) -> list[Path]:
    users = []
    for line in place.with_suffix(USERS).read_text("utf-8", errors="replace").splitlines():
        with suppress(ValueError, TypeError):  # a full disk may have cut it short
            users.append(Path(json.loads(line)))
    return users


def write_users(place: Path, bots: list[Path]) -> None:
    place.with_suffix(USERS).write_text("".join(map(_line, bots)), "utf-8")


def _line(bot: Path) -> str:
    return json.dumps(str(bot)) + "\n"
