"""Bots and archives to upload."""

import io
import tarfile
import zipfile

from tests.commands import wait_until

LOWEST = b"""
from arena.sdk import Bot, run

class Lowest(Bot):
    def play(self, view):
        view.note = "a private note"
        return view.legal_cards[0]

print("a private log")
run(Lowest())
"""
MANIFEST = {"bot.toml": b'run = ["python", "bot.py"]'}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def tarred(files, kind=tarfile.REGTYPE):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size, info.type, info.linkname = len(data), kind, "elsewhere"
            archive.addfile(info, io.BytesIO(data))
    return packed.getvalue()


def checked(server, token, seconds=200):
    """A team's submissions, latest first, once none is waiting."""
    submissions = lambda: server.ask("api/team", token).json["submissions"]  # noqa: E731
    wait_until(lambda: all(entry["status"] != "waiting" for entry in submissions()), seconds, pause=0.2)
    return submissions()


def leaderboard(server):
    return {row["name"]: row for row in server.ask("api/standings").json["standings"]}
