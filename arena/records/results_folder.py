"""What is in a folder of results, and how to tell what kind of results they are."""

import os
from enum import StrEnum
from pathlib import Path

FILE_NAME = "results.sqlite"  # the store
TUNING_NAME = "tuning.json"  # what the folder of an `arena tune` has in place of a store
LOCK_NAME = "run.lock"
PULSE_NAME = "pulse.json"  # a running server's signs of life
STORED_BOTS = "bots"  # a copy of each bot, under its hash
SHARED_FILES = "files"  # in a competition, a link to each file of those bots, under its own hash
INCOMING = "incoming"  # uploads on their way in
BOT_LOGS = "logs"


class Holds(StrEnum):
    """A store says for itself which kind of run it is."""

    STORE = "tournament"
    TUNING = "tuning"


def what_is_in(folder: Path) -> Holds | None:
    if os.path.isfile(folder / FILE_NAME):
        return Holds.STORE
    if os.path.isfile(folder / TUNING_NAME):
        return Holds.TUNING
    return None
