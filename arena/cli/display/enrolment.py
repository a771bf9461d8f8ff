"""What the organiser is told of an enrolment."""

from pathlib import Path
from shlex import quote

from arena.cli.console import print_status, warn
from arena.competition.teams.enrolment import Enrolment
from arena.competition.teams.revision import Student
from arena.competition.teams.roster import Roster
from arena.records.wording import counted, listed


def print_roster(roster: Roster) -> None:
    names = listed([f"'{team.name}'" for team in roster.teams])
    print_status(f"{roster.summary} Check the names: {names}.")
    for doubt in roster.doubts:
        warn(doubt)


def print_enrolment(done: Enrolment, folder: Path, token_file: Path | None) -> None:
    for first, team in done.first_names.items():
        warn(
            f"'{first}' was taken to mean {team.name}, which was enrolled under that name. To enrol a new "
            f"team called '{first}', list both names."
        )
    known = f"; {len(done.known)} had a place already" if done.known else ""
    tokens = f" Their tokens are in {token_file}." if token_file and done.tokens else ""
    print_status(f"Enrolled {counted(len(done.tokens), 'team')}{known}.{tokens}")
    _print_students(done)
    _print_teams(done, quote(str(folder)))
    if done.known and not (token_file and token_file.exists()):
        warn(
            "The earlier tokens cannot be shown again, and `> FILE` empties the file that held them. Use "
            "--tokens FILE, which is safe to repeat. To replace a lost token: arena competition token DIR "
            "TEAM"
        )


def _print_students(done: Enrolment) -> None:
    changes = done.changes

    def team(team_id: int | None) -> str:
        return "no team" if team_id is None else done.names[team_id]

    def with_teams(students: list[Student]) -> str:
        return listed([f"{student.name} ({team(student.team)})" for student in students])

    if changes.new:
        print_status(f"New: {with_teams(changes.new)}.")
    for move in changes.moved:
        print_status(f"{move.name} has moved from {team(move.old_team)} to {team(move.new_team)}.")
    if changes.gone:
        warn(f"Gone from the roster, and so from the gradebook: {with_teams(changes.gone)}.")
    if changes.left_out:
        warn(f"Not in this roster, but still in the gradebook: {with_teams(changes.left_out)}.")
    for name, old_team, new_team in changes.namesakes:
        warn(
            f"{name} ({team(new_team)}) was taken to be another person than {name} ({team(old_team)}), since "
            f"this roster has other teams. If they are one, enrol a roster that lists {team(old_team)} "
            "without them."
        )


def _print_teams(done: Enrolment, folder: str) -> None:
    for team_id in done.changes.teams_altered:
        print_status(f"The row of {done.names[team_id]} has changed.")
    for team_id in done.changes.teams_gone:
        name = done.names[team_id]
        warn(
            f"{name} is gone from the roster, but is still enrolled. If it has left: "
            f"arena competition withdraw {folder} {quote(name)}"
        )
    for team in done.known:
        if team.joined:
            warn(f"{team.name} signed up by itself, as {team.contact}. Check that it is the team you mean.")
        if team.is_withdrawn:
            warn(
                f"{team.name} is withdrawn, and stays so although it is listed. To bring it back: "
                f"arena competition withdraw {folder} {quote(team.name)} --undo"
            )
