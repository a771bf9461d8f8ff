"""The organiser's pages: how they are read, and how they are published with the notices."""

import os

import pytest

from arena.web.site.organisers_pages import MOST_PAGES, read_pages
from tests.commands import arena_here
from tests.competition.cup import Cup

PRIZES = "# Prix d’été\n\nFirst: £100\n"


def write(folder, name, text, **how):
    (folder / "pages").mkdir(exist_ok=True)
    (folder / "pages" / name).write_text(text, **how)


def html_of(folder, text):
    write(folder, "page.md", text)
    return read_pages(folder).articles["page"].html


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_page_may_be_saved_as_windows_saves_it(tmp_path, encoding):
    write(tmp_path, "Prizes.MD", PRIZES, encoding=encoding, newline="\r\n")
    assert read_pages(tmp_path).articles == {"Prizes": ("Prix d’été", "<p>First: £100</p>\n")}


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<a href=x onclick=alert(1)>x</a>",
        "[x](javascript:alert(1))",
        "[x]( JaVaScRiPt:alert(1))",
        "[x](&#106;avascript&colon;alert(1))",
        "<javascript:alert(1)>",
        "[x][1]\n\n[1]: vbscript:x",
        "[x](data:image/png;base64,AAAA)",
        "![x](data:image/svg+xml,x)",
    ],
)
def test_markup_and_links_that_could_run_stay_text(tmp_path, text):
    assert "<" not in html_of(tmp_path, text).replace("<p>", "").replace("</p>", "")


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("[x](terms.md#age)", '<a href="terms.html#age">x</a>'),
        ("[x](https://example.org/a.md)", '<a href="https://example.org/a.md">x</a>'),
        ("[x](<java&#9;script:x>)", '<a href="java%09script:x">x</a>'),  # a browser would skip a bare tab
        ("![x](https://example.org/a.png)", '<a href="https://example.org/a.png">x</a>'),
        ("[![x](//example.org/a.png)](../start.html)", '<a href="../start.html">x</a>'),
    ],
)
def test_links_lead_to_pages_and_nothing_is_loaded_from_elsewhere(tmp_path, text, html):
    assert html_of(tmp_path, text) == f"<p>{html}</p>\n"


def test_an_edit_is_seen(tmp_path):
    assert "Old" in html_of(tmp_path, "Old")
    assert "Newer" in html_of(tmp_path, "Newer")


def test_a_file_that_cannot_be_shown_is_named_and_spoils_no_other(tmp_path):
    write(tmp_path, "good.md", "Good")
    write(tmp_path, "long.md", "x\n" * 60_000)
    write(tmp_path, "terms.md.txt", "Saved by Notepad")
    write(tmp_path, ".good.md.swp", "")
    (tmp_path / "secret.md").write_text("Secret")
    (tmp_path / "pages/link.md").symlink_to(tmp_path / "secret.md")
    os.mkfifo(tmp_path / "pages/pipe.md")
    found = read_pages(tmp_path)
    assert found.titles == {"good": "good"}
    reasons = [
        "link.md is a link",
        "long.md is larger",
        "pipe.md is not a file",
        "terms.md.txt is not a file",
    ]
    for reason, problem in zip(reasons, found.problems, strict=True):
        assert reason in problem


def test_the_folder_itself_may_not_be_a_link(tmp_path):
    (tmp_path / "secret.md").write_text("Secret")
    (tmp_path / "pages").symlink_to(tmp_path)
    assert not read_pages(tmp_path).articles


def test_there_are_only_so_many_pages(tmp_path):
    for number in range(MOST_PAGES + 1):
        write(tmp_path, f"{number}.md", "")
    found = read_pages(tmp_path)
    assert len(found.articles) == MOST_PAGES
    assert "past the limit" in found.problems[0]


@pytest.fixture
def cup(tmp_path):
    cup = Cup(tmp_path / "cup", "Owls", boards_each=2, final_boards=2)
    write(cup.folder, "prizes.md", PRIZES)
    return cup


def test_the_archive_has_the_pages_and_the_notices_that_are_up(cup):
    cup.play(is_the_final=True)
    write(cup.folder, "cup.png", "A picture")
    (cup.folder / "pages/link.png").symlink_to(cup.folder / "results.sqlite")
    for arguments in (["A mistake"], ["Well <played>"], ["--take-down", 1]):
        cup.do("announce", *arguments)
    assert "link.png is a link" in arena_here("publish", cup.folder, "--table", "final").stderr
    site = cup.folder / "site"
    front = (site / "index.html").read_text()
    assert "Well &lt;played&gt;" in front
    assert "A mistake" not in front
    assert '<a href="pages/prizes.html">Prix d’été</a>' in front
    assert "First: £100" in (site / "pages/prizes.html").read_text()
    assert {path.name for path in (site / "pages").iterdir()} == {"prizes.html", "cup.png", "published.txt"}
    (cup.folder / "pages/prizes.md").unlink()
    arena_here("publish", cup.folder)
    assert not (site / "pages").exists()


def test_a_backup_has_the_pages_and_the_notices(tmp_path):
    folder, backup = tmp_path / "cup", tmp_path / "backup"
    arena_here("competition", "set", folder)
    arena_here("competition", "announce", folder, "Welcome")
    write(folder, "prizes.md", PRIZES)
    arena_here("backup", folder, backup)
    assert (backup / "pages/prizes.md").read_text() == PRIZES
    assert "Welcome" in arena_here("competition", "announce", backup).stdout


def test_publishing_never_replaces_a_pages_folder_that_it_did_not_write(cup, tmp_path):
    (cup.folder / "pages").rename(tmp_path / "pages")
    arena_here("publish", cup.folder)
    write(site := cup.folder / "site", "mine.html", "Mine")
    arena_here("publish", cup.folder)
    (tmp_path / "pages").rename(cup.folder / "pages")
    assert "has its own 'pages'" in arena_here("publish", cup.folder, status=2).stderr
    assert (site / "pages/mine.html").read_text() == "Mine"
