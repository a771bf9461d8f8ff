import re

import pytest

from arena.analysis.game_filter import Wanted, pick_games
from arena.data import games
from arena.rules import Contract
from tests.commands import arena, arena_here
from tests.records.books import BOOK_GAMES, fosters_solo, write_log
from tests.rough import FORMULA, NOTE, SPELLED, on_a_terminal, read_log, widest


def total(game, seat):
    return game["scores"][seat] + game["penalties"][seat]


def seat_of(game, bot):
    return next(seat for seat, name in game["players"].items() if name == bot)


def callers_score(game):
    return game["scores"][game["declarers"][0]] if game["declarers"] else 0


def listed(*arguments):
    return rows_in(arena_here("show", *arguments).stdout)


def rows_in(shown):
    """The board and leg of each row."""
    rows = map(str.split, shown.splitlines())
    return [(int(row[0]), int(row[1])) for row in rows if row and row[0].isdigit()]


def test_a_game_from_a_book_is_found_by_its_line():
    shown = arena_here("show", BOOK_GAMES, "--board", 1).stdout
    assert "Contract: solo in hearts by South" in shown
    assert "    1 >♦10    ♦8     ♦Q     ♦K*\n" in shown
    assert "South  5 tricks    +18d" in shown


def test_every_book_game_is_shown_in_80_columns():
    shown = on_a_terminal("show", BOOK_GAMES, "--full", "--limit", 100)
    assert shown.count("Contract: ") == len(read_log(BOOK_GAMES))
    assert widest(shown) <= 80


@pytest.mark.slow
@pytest.mark.parametrize(
    ("wanted", "fits"),
    [
        (Wanted(contract=Contract.SOLO), lambda g: g["contract"] == "solo"),
        (Wanted(result="made"), lambda g: callers_score(g) > 0),
        (Wanted(result="failed"), lambda g: callers_score(g) < 0),
        (Wanted("bold", result="won"), lambda g: total(g, seat_of(g, "bold")) > 0),
        (Wanted(FORMULA, result="lost"), lambda g: total(g, seat_of(g, FORMULA)) < 0),
        (Wanted("bold", role="caller"), lambda g: g["declarers"] == [seat_of(g, "bold")]),
        (
            Wanted("bold", role="defender"),
            lambda g: g["declarers"] and seat_of(g, "bold") not in g["declarers"],
        ),
        (Wanted(fault=True), lambda g: g["faults"]),
        (Wanted(leg=2), lambda g: g["leg"] == 2),
    ],
)
def test_each_filter_picks_the_games_that_fit(rough, rough_log, wanted, fits):
    expected = [(game["board"], game["leg"]) for game in read_log(rough_log) if fits(game)]
    assert 0 < len(expected) < 48
    for source in rough, rough_log:
        assert [(p.record.board, p.record.leg) for p in pick_games(games(source), wanted, 99)] == expected


@pytest.mark.slow
def test_swings_come_largest_first_even_through_a_pipe(rough, rough_log):
    log, swings = read_log(rough_log), {}
    for game in log:
        seat = seat_of(game, "steady")
        others = [total(other, seat) for other in log if other["board"] == game["board"] and other != game]
        swings[game["board"], game["leg"]] = abs(total(game, seat) - sum(others) / 3)
    expected = sorted((key for key in swings if swings[key] >= 9), key=lambda key: -swings[key])
    options = "--bot", "steady", "--swing", 9, "--limit", 99
    assert expected
    assert listed(rough, *options) == expected
    assert rows_in(arena("show", "/dev/stdin", *options, input=rough_log.read_text()).stdout) == expected
    assert arena_here("show", rough, "--board", 1, "--swing", 9_999).stdout == "No game fits.\n"


@pytest.mark.slow
def test_a_board_fits_a_terminal_and_points_to_its_faults_and_notes(rough, rough_log):
    game = next(game for game in read_log(rough_log) if game["faults"])
    board = on_a_terminal("show", rough, "--board", game["board"])
    assert widest(board) <= 80
    assert "Leg 0               Leg 1               Leg 2               Leg 3" in board
    assert f"({FORMULA}) faults (illegal)." in board
    assert f"Leg {game['leg']} has {len(game['notes'])} note" in board
    assert f"--board {game['board']} --leg {game['leg']}" in board
    alone = on_a_terminal("show", rough, "--board", game["board"], "--leg", game["leg"])
    assert f"notes: {SPELLED}" in alone
    assert "faults (illegal)" in alone
    assert widest(alone) <= 80


@pytest.mark.slow
def test_a_logs_names_cannot_steer_a_terminal(tmp_path):
    players = dict.fromkeys("NESW", NOTE)
    log = write_log(tmp_path, *(fosters_solo(board=1, leg=leg, players=players) for leg in (0, 1)))
    assert r"\x1b" in on_a_terminal("show", log)
    assert r"\x1b" in on_a_terminal("show", log, "--board", 1)
    assert SPELLED in on_a_terminal("show", log, "--full")
    assert SPELLED in on_a_terminal("show", log, "--bot", "nobody", status=2)
    assert SPELLED in on_a_terminal("replay", log, "novice", "--board", 1, "--as", "nobody", status=2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--bot", "stedy"], "Did you mean 'steady'?"),
        (["--board", 10**30], "there is no board"),
        (["--board", 1, "--leg", 4], "board 1 has no leg 4, only 0, 1, 2, 3"),
        (["--contract", "misery"], "Did you mean 'misere'?"),
    ],
)
def test_what_is_not_there_is_named(rough, rough_log, options, message):
    for source in rough, rough_log:
        assert message in arena_here("show", source, *options, status=2).stderr


def test_a_truncated_log_is_named(tmp_path):
    log = write_log(tmp_path, fosters_solo(), fosters_solo())
    log.write_text(log.read_text()[:-200])
    assert "line 2: the record is cut short" in arena_here("show", log, status=2).stderr


def test_no_two_cards_touch_on_a_board(rough):
    shown = "".join(arena_here("show", rough, "--board", board).stdout for board in range(1, 6))
    assert re.search(r"[♠♥♦♣](T|10) *>[♠♥♦♣]", shown)
    assert not re.search(r"\S>[♠♥♦♣]", shown)
