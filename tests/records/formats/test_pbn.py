import hashlib
import io
import re

import pytest

from arena.data import games
from arena.errors import ArenaError
from arena.records.formats.pbn import read_pbn, write_pbn
from arena.records.store import Store
from arena.rules import SEATS, Seat, hand_text
from arena.rules.dealing import deal_board
from tests.commands import arena, arena_here, start_arena, wait_until

HANDS = [[hand_text(deal_board("pbn", board).hand(seat)) for seat in SEATS] for board in range(1, 41)]


def deal_tag(hands, first=0):
    return f'[Deal "{"NESW"[first]}:{" ".join(hands[first:] + hands[:first])}"]'


def pbn(boards=2, first=0, skip=0):
    return "".join(
        f'[Event "Café"]\n[Board "{7 + index}"]\n[Dealer "W"]\n{deal_tag(hands, first)}\n\n'
        for index, hands in enumerate(HANDS[skip : skip + boards])
    )


def read(folder, text):
    path = folder / "deals.pbn"
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return read_pbn(path)


def hands_of(deals):
    return [[hand_text(deal.hand(seat)) for seat in SEATS] for deal in deals]


SPELLINGS = {
    **{f"from {'NESW'[first]}": pbn(first=first) for first in range(4)},
    "crlf": pbn().replace("\n", "\r\n"),
    "double spaced": pbn().replace("\n", "\r\r\n"),
    "no blank lines": pbn().replace("\n\n", "\n").rstrip(),
    "mark": pbn().encode("utf-8-sig"),
    "latin-1": pbn().encode("latin-1"),
    "lower case": pbn().lower(),
    "tens": pbn().replace("T", "10"),
    "repeats": pbn(1) + pbn(1, skip=1).replace('"W"', '"#"').replace("Café", "#"),
    "lasting": pbn(1).replace('"W"', '"##W"') + pbn(1, skip=1).replace('[Dealer "W"]\n', ""),
    "comments": "% PBN 2.1 {\n" + pbn().replace("[Dealer", f"; {{\n{{ a\n\n{deal_tag(HANDS[5])}\n}} [Dealer"),
    "split tags": pbn().replace("[Deal ", "[\nDeal\n ").replace('"W"]', '"W"\n]'),
    "repeated before": pbn().replace('[Dealer "W"]', '[Dealer "W"]\n[Dealer "E"]\n[Board "1"]'),
    "repeated after": pbn().replace("\n\n", f'\n[Dealer "E"]\n{deal_tag(HANDS[5])}\n\n'),
    "tables": pbn().replace("\n\n", '\n[Odd "a;b\\2R {"]\nN NT 7 "{"\n[Play "N"]\nH2 H4 =1=\n*\n\n'),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_deals(tmp_path, spelling):
    deals = read(tmp_path, SPELLINGS[spelling])
    assert hands_of(deals) == HANDS[:2]
    assert [deal.dealer for deal in deals] == [Seat.WEST] * 2
    assert deals == read(tmp_path, pbn())


def test_a_dealer_may_be_spelled_out_or_left_to_the_board_number(tmp_path):
    assert read(tmp_path, pbn().replace('"W"', '"North"'))[0].dealer is Seat.NORTH
    assert [deal.dealer for deal in read(tmp_path, pbn().replace('"W"', '"?"'))] == [Seat.SOUTH, Seat.WEST]


def test_the_turn_up_follows_the_manuals_rule(tmp_path):
    for deal, hands in zip(read(tmp_path, pbn(20, first=2)), HANDS[:20], strict=True):
        cards = [
            suit + rank for suit, ranks in zip("SHDC", hands[3].split("."), strict=True) for rank in ranks
        ]
        digest = hashlib.sha256(f"N:{' '.join(hands)}".encode()).hexdigest()
        assert str(deal.turn_up) == cards[int(digest, 16) % 13]


SUITS = ["AKQJT98765432...", ".AKQJT98765432..", "..AKQJT98765432.", "...AKQJT98765432"]


@pytest.mark.parametrize(
    ("tag", "message"),
    [
        (deal_tag(SUITS).replace(":A", ":"), "line 7, board 9: SA is missing; N has 12 cards"),
        (deal_tag(SUITS).replace(":AKQJT98765432.", ":KQJT98765432.A"), "line 7, board 9: HA is dealt twice"),
        ('[Deal "AK2"]', "line 7, board 9: it has no deal"),
        (deal_tag(SUITS[:3]), "a deal has 4 hands, not 3"),
        (deal_tag(SUITS)[:-9], "line 7: the Deal tag is cut short"),
        (f"[Dealer S]{deal_tag(SUITS)}", "line 7: the Dealer tag"),
        (deal_tag(SUITS) + '[TurnUp "HA"]', "line 7, board 9: "),
        ("{ and so on", "line 7: a comment opens"),
    ],
)
def test_a_bad_deal_is_named_by_board_and_line(tmp_path, tag, message):
    with pytest.raises(ArenaError, match=re.escape(message)):
        read(tmp_path, f'{pbn(1)}[Board "9"]\n{tag}\n')


def test_each_deal_is_played_once_and_what_is_left_out_is_said(tmp_path):
    turned = f'[Board "9"]\n{deal_tag(HANDS[0][::-1])}\n\n'
    swallowed = f"{{ never closed\n{pbn(1, skip=5)}{{ closed }}\n"
    (path := tmp_path / "club.pbn").write_text(pbn(1) * 2 + turned + swallowed + pbn(1, skip=1), "utf-8")
    warnings = []
    assert hands_of(read_pbn(path, warn=warnings.append)) == HANDS[:2]
    assert [warning.removeprefix(str(path)) for warning in warnings] == [
        ", line 18: the { on line 14 makes this deal a comment.",
        ": skipped 2 records with a hand that an earlier deal has.",
    ]


@pytest.mark.parametrize("tag", ['[Deal  "', '[ deal"', '[Deal\t"'])
def test_a_swallowed_deal_is_noticed_however_it_is_spaced(tmp_path, tag):
    text = pbn(1) + "{ never closed\n" + pbn(1, skip=1).replace('[Deal "', tag) + "}"
    (path := tmp_path / "club.pbn").write_text(text, "utf-8")
    warnings = []
    read_pbn(path, warn=warnings.append)
    assert warnings == [f"{path}, line 10: the {{ on line 6 makes this deal a comment."]


@pytest.mark.parametrize("tag", ["", '[Deal ""]', '[Deal "?"]'])
def test_a_record_without_a_deal_is_skipped_and_counted(tmp_path, tag):
    (path := tmp_path / "club.pbn").write_text(f'{pbn(1)}[Board "9"]\n{tag}\n\n{pbn(1, skip=1)}', "utf-8")
    warnings = []
    assert hands_of(read_pbn(path, warn=warnings.append)) == HANDS[:2]
    assert warnings == [f"{path}: skipped 1 record with no deal, from line {7 if tag else 6}."]


def test_an_export_keeps_to_the_export_format():
    write_pbn('Café "♠"' + "\\" * 300, [(1, deal_board("pbn", 1))], out := io.StringIO(newline=""))
    lines = out.getvalue().encode("ascii").splitlines(keepends=True)
    assert all(line.endswith(b"\r\n") and len(line) <= 255 for line in lines)
    assert lines[2].startswith(rb'[Event "Cafe \"?\"\\')
    mandatory = (
        "Event Site Date Board West North East South Dealer Vulnerable Deal Scoring Declarer Contract Result"
    )
    assert re.findall(r"^\[(\w+)", out.getvalue(), re.M) == [*mandatory.split(), "TurnUp"]


def test_a_bad_file_stops_a_run_before_it_begins(tmp_path):
    (tmp_path / "deals.pbn").write_text(pbn(1) + pbn(1).replace("N:", "N:A"), encoding="utf-8")
    done = arena("run", "novice", "random", "--deals", "deals.pbn", "--out", "out", cwd=tmp_path, status=2)
    assert "deals.pbn, line 9, board 7" in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_dealers_and_turn_ups_survive_an_export(rough, tmp_path):
    arena_here("export", rough, "--out", tmp_path / "deals.pbn")
    assert read_pbn(tmp_path / "deals.pbn") == [record.game.deal for record in games(rough)][::4]


@pytest.mark.slow
def test_a_files_deals_are_resumed_verified_and_never_played_twice(tmp_path):
    out, club, more = tmp_path / "out", tmp_path / "club.toml", tmp_path / "more.pbn"
    deals = read(tmp_path, pbn(30))
    club.write_text('bots = ["novice", "random"]\ndeals = "deals.pbn"\nworkers = 1\n')
    with start_arena("run", club, "--out", out) as run:
        wait_until((out / "results.sqlite").exists)
        run.kill()
    with Store.open(out) as store:
        assert store.db.execute("SELECT count(*) FROM hands").fetchone() == (4 * store.boards_played(),)
    (tmp_path / "deals.pbn").unlink()
    arena("resume", out)
    more.write_text(pbn(3, skip=27), encoding="utf-8")
    assert "has no new deals" in arena("extend", out, "--deals", more, status=2).stderr
    more.write_text(pbn(3, skip=29), encoding="utf-8")
    assert "skipped 1 record" in arena("extend", out, "--deals", more).stderr
    arena_here("verify", out)
    assert [record.game.deal for record in games(out)][::4] == deals + read_pbn(more)[1:]
