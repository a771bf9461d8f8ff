"""A competition whose uploads are really stored."""

import os
import tempfile
from pathlib import Path

from arena.bots.limits import MIB
from arena.competition.entries.uploads import receive
from arena.competition.entries.versions import decide
from arena.competition.storage.clean_up import CleanUp
from arena.records.store.teams import Teams, failed_step
from tests.competition.cup import Cup
from tests.competition.uploads import LOWEST, MANIFEST, zipped

WEIGHTS = os.urandom(MIB)


def bot_files(mark, weights=WEIGHTS):
    return MANIFEST | {"bot.py": LOWEST + f"# {mark}".encode(), "weights": weights}


class KeepingCup(Cup):
    def enter(self, team, files="first"):
        return self.send(team, bot_files(f"{team} {files}"))

    def send(self, team, files, is_accepted=True):
        """Returns the folder in which the bot is kept. With `None` for a verdict, it is left waiting."""
        with self.open() as store, tempfile.TemporaryDirectory(dir=self.folder.parent) as scratch:
            upload = Path(scratch, "upload")
            upload.write_bytes(zipped(files))
            sent = receive(store, Teams(store).named(team), upload)
            if is_accepted is not None:
                decide(store, sent, [] if is_accepted else [failed_step("it is no good")], is_accepted)
        return self.folder / "bots" / sent.content_hash

    def clean_up(self):
        with self.open() as store:
            CleanUp(store).run()
