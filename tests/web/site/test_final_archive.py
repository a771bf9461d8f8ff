import gzip
import json
import re

import pytest

from arena.records.results_folder import FILE_NAME
from tests.commands import arena_here
from tests.competition.cup import Cup
from tests.tournament import made_up


def archive_of(folder):
    arena_here("publish", folder, "--table", "final")
    return folder / "site"


def games_in(site):
    return gzip.decompress((site / "logs/games.jsonl.gz").read_bytes()).decode().splitlines()


@pytest.mark.parametrize("make", [made_up.competition, made_up.gauntlet_final])
def test_an_archive_has_the_final_alone_and_verifies_against_its_log_and_the_folder(tmp_path, make):
    folder = make(tmp_path / "cup")
    whole = json.loads(arena_here("standings", folder, "--json").stdout)
    final = [round_ for round_ in whole["rounds"] if round_["stage"] and not round_["voided"]]
    site = archive_of(folder)

    published = json.loads((site / "standings.json").read_text())
    assert published["rounds"] == final != whole["rounds"]
    assert [row["score"] for row in published["standings"]] == [row["score"] for row in whole["standings"]]
    boards = {json.loads(line)["board"] for line in games_in(site)}
    assert boards == set(range(final[0]["first_board"], final[-1]["last_board"] + 1))
    assert not list((site / "tables").iterdir())
    for source in (site / "logs/games.jsonl.gz", folder / FILE_NAME):
        said = " ".join(arena_here("verify", source, "--standings", site / "standings.json").stdout.split())
        assert "is the table of the final" in said
        assert f"leave out {final[0]['round'] - 1} round" in said


def test_an_archive_has_no_page_for_an_earlier_version_and_no_broken_link(tmp_path):
    site = archive_of(made_up.competition(tmp_path / "cup"))
    pages = {page: page.read_text() for page in site.rglob("*.html")}
    assert not [page for page, text in pages.items() if "Owls v1" in text]
    for page, text in pages.items():
        for link in re.findall(r'href="([\w./-]+)', text):
            assert (page.parent / link).exists(), (page, link)


def test_an_archive_that_lacks_the_finals_first_board_fails(tmp_path):
    site = archive_of(made_up.competition(tmp_path / "cup"))
    (tmp_path / "cut.jsonl").write_text("\n".join(games_in(site)[4:]))
    failed = arena_here("verify", tmp_path / "cut.jsonl", "--standings", site / "standings.json", status=1)
    assert "missing is board 11" in " ".join(failed.stderr.split())


def test_there_is_no_archive_until_a_final_is_over(tmp_path):
    cup = Cup(tmp_path / "cup", "Owls")
    cup.begin(is_the_final=True)
    for folder in (cup.folder, made_up.staged(tmp_path / "staged")):
        refused = arena_here("publish", folder, "--table", "final", status=2)
        assert "no final that is over" in " ".join(refused.stderr.split())
        assert not (folder / "site").exists()
