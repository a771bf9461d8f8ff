import shutil
import sqlite3
from contextlib import closing

import pytest

from arena.audit.games import audit_log, audit_store
from arena.errors import CheckFailed
from arena.records.formats.jsonl import write_jsonl
from arena.records.results_folder import FILE_NAME
from arena.records.store import Store
from arena.records.store.games import stored_games
from tests.commands import arena

ONE_GAME = "WHERE board = 3 AND leg = 1"
TAMPERING = {
    "deal": (
        "UPDATE deal SET hand_n = hand_e, hand_e = hand_n WHERE board = 3",
        "board 3: its cards are not those that the secret deals",
    ),
    "secret": ("UPDATE round SET secret = 'other'", "does not have the hash that was published"),
    "rotation": (
        f"UPDATE game SET entrant_n = entrant_e, entrant_e = entrant_n {ONE_GAME}",
        "board 3: leg 1: the players are not in the seats",
    ),
    "score": (f"UPDATE game SET score_n = score_n + 6 {ONE_GAME}", "board 3: leg 1: 'scores' gives N"),
    "missing game": (f"DELETE FROM game {ONE_GAME}", "board 3: it has 3 games"),
    "missing board": ("DELETE FROM game WHERE board = 3", "the games of 59 boards, but 60 were played"),
    "board removed with care": (
        "DELETE FROM game WHERE board = 3; DELETE FROM sitting WHERE board = 3;"
        "UPDATE block SET boards = boards - 1 WHERE id = 1",
        "only 59 of its 60 boards",
    ),
    "totals": ("UPDATE sitting SET score_0 = score_0 + 6 WHERE board = 3", "board 3: the totals"),
    "impossible value": (f"UPDATE game SET contract = 99 {ONE_GAME}", "values that no game can have"),
}


def tampered(finished, folder, sql):
    shutil.copy(finished / FILE_NAME, folder)
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        db.executescript(sql)
    return folder


def audit(folder, *secrets):
    with Store.open(folder) as store:
        return len(list(audit_store(store, secrets)))


@pytest.mark.parametrize("kind", TAMPERING)
def test_tampering_is_found_and_named(finished, tmp_path, kind):
    sql, message = TAMPERING[kind]
    with pytest.raises(CheckFailed, match=message):
        audit(tampered(finished, tmp_path, sql))


def test_the_command_passes_an_honest_tournament_and_fails_a_changed_one(finished, tmp_path):
    assert "OK: 240 games" in arena("verify", finished).stdout
    assert "board 3" in arena("verify", tampered(finished, tmp_path, TAMPERING["score"][0]), status=1).stderr


def test_a_tournament_is_checked_against_a_secret_that_is_given(finished):
    assert audit(finished, "fixture") == 240
    with pytest.raises(CheckFailed, match="not dealt from the secret"):
        audit(finished, "other")


def test_an_exported_log_is_checked_against_a_secret_that_is_given(finished, tmp_path):
    with Store.open(finished) as store, (tmp_path / "log").open("w") as file:
        write_jsonl(stored_games(store), file)
    assert len(list(audit_log(tmp_path / "log", ["other", "fixture"]))) == 240
    with pytest.raises(CheckFailed, match="line 1: the secret does not give this deal"):
        list(audit_log(tmp_path / "log", ["other"]))
