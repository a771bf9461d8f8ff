"""What this operating system allows. Bots need Unix, and every command that runs none works anywhere."""

import os

from arena.errors import ArenaError

IS_UNIX = hasattr(os, "fork")


def require_unix() -> None:
    if not IS_UNIX:
        raise ArenaError(
            "this command runs bots, which the arena cannot do on Windows itself. Run it in WSL, which "
            "`wsl --install` sets up. Commands that run no bot, such as `new` and `submit`, work here."
        )
