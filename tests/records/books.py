"""The published games, and logs made from them."""

import json

from tests.commands import ROOT

BOOK_GAMES = ROOT / "tests" / "data" / "book_games.jsonl"


def fosters_solo(**changes):
    """South's solo in hearts, made with five tricks. North leads DT, and east holds D9 and D8."""
    return json.loads(BOOK_GAMES.read_text(encoding="utf-8").splitlines()[0]) | changes


def write_log(folder, *games):
    path = folder / "games.jsonl"
    path.write_text("".join(json.dumps(game) + "\n" for game in games), encoding="utf-8")
    return path
