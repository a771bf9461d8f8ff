"""Writes out the teams' source, for the organiser to read."""

import re
import shutil
from pathlib import Path

from arena.competition.outcome import Outcome
from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.store.teams import Teams
from arena.records.wording import counted
from arena.tournament.folder import package_of


def write_sources(store: Store, out: Path, every_version: bool) -> Outcome:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ArenaError(f"{out} is in use, and nothing was written. Name a new or empty folder.")
    teams, outcome, written = Teams(store), Outcome(), set[str]()
    for team in teams.all():
        if team.is_erased:
            continue
        if team.is_waiting:
            continue
        versions = [each for each in teams.versions_of(team) if every_version or each.id == team.entry]
        if not versions:
            outcome.warn(f"{team.name} has no accepted bot.")
            continue
        name = re.sub(r"[^\w &()+,-]", "_", team.name).strip()
        if name.casefold() in written:
            name = f"{name} (team {team.id})"
        for version in versions:
            place = out / name / f"v{version.version}" if every_version else out / name
            shutil.copytree(package_of(store, version).folder, place)
        written.add(name.casefold())
    outcome.done = f"Wrote the source of {counted(len(written), 'team')} to {out}."
    if not written:
        outcome.done = "Nothing was written."
    return outcome
