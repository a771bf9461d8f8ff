"""Weeks of a competition in minutes. Uploads, storage, line-ups, seatings and the store are the real ones.

Three things are stood in for, since they would take days:

- an upload is unpacked in this process, and not in one of its own;
- no bot is built, checked, probed or run, and a verdict is simply given;
- a board's games are drawn from real ones between sample bots, so they do not follow from the secrets.
"""

import io
import tempfile
import zipfile
from pathlib import Path
from random import Random
from unittest.mock import patch

from arena.bots.packaging.archives import ArchiveLimits, unpack
from arena.bots.packaging.locate import copy_package
from arena.competition.entries import uploads
from arena.competition.entries.versions import decide
from arena.competition.organiser import Amendment, amend
from arena.competition.play.line_up import line_up
from arena.competition.play.regulations import Regulations
from arena.competition.play.rounds import open_round
from arena.competition.play.run import competition_run
from arena.competition.teams.enrolment import enrol
from arena.competition.teams.roster import RosterTeam
from arena.records.record import LEGS, GameRecord
from arena.records.store import Round, Store
from arena.records.store.game_tables import NoteRow
from arena.records.store.rows import BlockRows
from arena.records.store.tables import ENTRANTS, ORGANISER, Team
from arena.records.store.teams import Teams, failed_step
from arena.tournament.folder import write_log

STEADY_BYTES, CHANGING_BYTES = 950_000, 50_000
_LOG = "x" * 4_000  # what each bot prints in a round
_NOTE = "x" * 100  # one on each board


class QuickTerm:
    """A competition with the default settings, but for the limit on uploads in an hour."""

    def __init__(self, store: Store, teams: int, boards: list[list[GameRecord]]) -> None:
        self._store = store
        self._boards = boards
        self._random = Random(0)
        amend(store, Amendment(settings={"uploads_an_hour": 1_000}), ORGANISER)
        enrol(store, [RosterTeam(f"team {number}") for number in range(teams)])
        self.teams = Teams(store).all()

    def upload(self, team: Team, is_accepted: bool = True) -> None:
        """No team has another's large file."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr("bot.toml", 'run = ["./bot"]')
            archive.writestr("weights", Random(team.id).randbytes(STEADY_BYTES))
            archive.writestr("bot", self._random.randbytes(CHANGING_BYTES))
        with tempfile.TemporaryDirectory(dir=self._store.folder.parent) as scratch:
            file = Path(scratch, "upload")
            file.write_bytes(packed.getvalue())
            with patch.object(uploads, "keep_upload", _unpack_here):
                submission = uploads.receive(self._store, team, file)
        decide(self._store, submission, [] if is_accepted else [failed_step("refused")], is_accepted)

    def play_round(self) -> int:
        """Returns how many boards it had, or 0 if no entry needed any."""
        wanted = line_up(self._store)
        if not wanted.in_need:
            return 0
        round_ = open_round(self._store, wanted.in_need, is_the_final=False, opponents=wanted.opponents)
        self._play(round_)
        return len(round_.boards)

    def play_until_at_rest(self) -> int:
        """Returns how many boards that took."""
        return sum(iter(self.play_round, 0))

    def _play(self, round_: Round) -> None:
        store, run = self._store, competition_run(self._store)
        seating, block = run.seating(round_), BlockRows(is_isolated=True)
        for board in round_.boards:
            chairs, games = seating.chairs(board, 0), self._random.choice(self._boards)
            for leg in range(LEGS):
                block.add_game(board, 0, leg, chairs, games[leg])
            block.notes.append(NoteRow(board, arm=0, leg=0, move=0, seat=board % 4, text=_NOTE))
        store.add_block(round_, block)
        for entrant in round_.entrants:
            (bot,) = ENTRANTS.select(store.db, "id = ?", entrant)
            write_log(store, bot, round_.first_board, arm=0, text=_LOG)
        run.conclude(round_)


def _unpack_here(file: Path, package_folder: Path, regulations: Regulations) -> str:
    limits = ArchiveLimits(regulations.unpacked_mib, regulations.upload_files)
    return copy_package(unpack(file, file.with_name("unpacked"), limits), package_folder).content_hash
