"""Rosters for tests."""

from arena.competition.teams.roster import read_roster

CANVAS = "name,canvas_user_id,login_id,group_name,canvas_group_id"


def read(folder, text, column=None, blank=None):
    (folder / "roster.csv").write_bytes(text.encode() if isinstance(text, str) else text)
    return read_roster(folder / "roster.csv", column, blank)
