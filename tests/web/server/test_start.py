"""A newcomer with only the server's address, which is a sub-path of a proxy."""

import html
import io
import json
import os
import re
import shutil
import sys
from pathlib import Path
from urllib.parse import urljoin
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from arena import __version__
from arena.bots.packaging.starters import STRATEGY_FILES, write_starter
from tests.commands import ROOT, arena_here, wait_until
from tests.installing import lend_libraries, run
from tests.web.proxy import behind_a_proxy
from tests.web.serving import enrol, serving

pytestmark = pytest.mark.slow
PATIENCE = 120_000


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("contest") / "cup"
    tokens = enrol(folder, "Clickers")
    arena_here("competition", "set", folder, "--setting=boards_each=4", "--setting=sign_up=approval")
    with (
        serving("serve", folder, "--workers", 1, "--trust-entrants") as server,
        behind_a_proxy(server.url) as address,
    ):
        yield folder, server._replace(url=address), tokens


def rank_of(server, team):
    rows = server.ask("api/standings").json["standings"]
    return next((row["team_rank"] for row in rows if row["name"] == team), None)


def test_the_pages_own_commands_take_a_new_environment_to_a_ranked_bot(page, contest, tmp_path):
    folder, server, _ = contest
    page.goto(server.url)
    page.get_by_role("link", name="New here?").click()
    expect(page.locator("#commands")).to_contain_text(server.url)
    make_environment, activate, install = page.inner_text("#install").splitlines()
    commands = page.inner_text("#commands")
    python = Path(sys.executable).resolve().parent  # not the tests' own environment, which has `arena`
    # With no index, pip fails unless the libraries that are lent meet all that the wheel asks for.
    variables = os.environ | {"PATH": f"{python}{os.pathsep}{os.defpath}", "PIP_NO_INDEX": "1"}

    def type_in(*lines):
        return run("sh", "-e", "-c", "\n".join(lines), cwd=tmp_path, env=variables | {"no_proxy": "*"})

    join = page.text_content("#join").replace("NAME", "Typists").replace("CONTACT", "typists@example.org")
    token = json.loads(type_in(join))["token"]
    arena_here("competition", "approve", folder, "Typists")
    type_in(make_environment)
    for own_pip in tmp_path.glob("arena-env/lib/*/site-packages/pip*"):  # it may need a download, to upgrade
        shutil.rmtree(own_pip)
    lend_libraries(tmp_path / "arena-env")
    said = type_in(activate, install, commands.replace("TOKEN", token), "arena --version")
    assert "my-bot is ready to play" in said
    assert "Accepted as version 1" in said
    assert said.split()[-1] == __version__
    assert type_in(activate, "python -c 'import arena; print(arena.__file__)'").startswith(str(tmp_path))
    wait_until(lambda: rank_of(server, "Typists"), 120, pause=0.5)


def test_a_browser_and_an_editor_are_enough(page, contest, tmp_path):
    _, server, tokens = contest
    page.goto(server.url + "start.html")
    with page.expect_download() as started:
        page.get_by_role("link", name="bot.py").click()
    bot = tmp_path / started.value.suggested_filename
    bot.write_text(started.value.path().read_text().replace("solo_tricks=6", "solo_tricks=5"), newline="\r\n")
    page.get_by_role("link", name="your team’s page").click()
    page.get_by_label("token").fill(tokens["Clickers"])
    page.keyboard.press("Enter")
    expect(page.locator("#commands")).to_contain_text(f"--to {server.url} ")
    page.set_input_files("#file", bot)
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#outcome")).to_have_text("Accepted as version 1.", timeout=PATIENCE)
    wait_until(lambda: rank_of(server, "Clickers"), 120, pause=0.5)


def test_each_starter_is_what_arena_new_writes(contest, tmp_path):
    _, server, _ = contest
    for language in STRATEGY_FILES:
        write_starter(language, bot := tmp_path / language / "my-bot")
        written = {str(p.relative_to(bot.parent)): p.read_bytes() for p in bot.rglob("*") if p.is_file()}
        packed = ZipFile(io.BytesIO(server.ask(f"downloads/{language}-starter.zip").body))
        assert {name: packed.read(name) for name in packed.namelist()} == written
    assert server.ask("downloads/common-starter.zip").status == 404


def test_every_link_from_the_page_and_through_the_manual_leads_somewhere(contest):
    _, server, _ = contest
    read, links = {}, [(server.url + "start.html", "")]
    for url, anchor in links:  # it grows as it is read
        path = url.removeprefix(server.url)
        if path not in read:
            reply = server.ask(path)
            assert reply.status == 200, path
            read[path] = reply.body.decode(errors="replace")
            if path == "start.html" or re.fullmatch(r"manual/.*\.html", path):
                for target in re.findall(r'<\w+ [^>]*(?:href|src)="(?!https:)([^"]*)"', read[path]):
                    links.append(urljoin(url, html.unescape(target)).partition("#")[::2])
        assert not anchor or f'id="{anchor}"' in read[path], (path, anchor)
    for_authors = (ROOT / "README.md").read_text().partition("### For authors")[2].partition("###")[0]
    names = re.findall(r"docs/([\w-]+)\.md", for_authors)
    assert "first-bot" in names
    assert [name for name in names if f"manual/{name}.html" not in read["start.html"]] == []


def test_public_url_is_in_the_commands_without_any_script(contest):
    folder, server, _ = contest
    arena_here("competition", "set", folder, "--setting=public_url=https://example.org/whist")
    wait_until(lambda: b"pip install https://example.org/whist/downloads/" in server.ask("start.html").body)
    assert b"127.0.0.1" not in server.ask("start.html").body
    assert b"--to https://example.org/whist/ " in server.ask("team.html").body
    arena_here("competition", "set", folder, "--setting=public_url=none")
    wait_until(
        lambda: b'pip install <span class="address">http://127.0.0.1:' in server.ask("start.html").body
    )


def test_a_newcomer_is_told_where_tokens_come_from(tmp_path):
    arena_here("competition", "set", tmp_path / "cup")
    with serving("serve", tmp_path / "cup", "--workers", 1, "--sandbox", "off") as server:
        start = server.ask("start.html").body
        assert b"Ask the organiser" in start
        assert b"join.html" not in start
        assert b"takes no uploads" in start
        arena_here("competition", "set", tmp_path / "cup", "--setting=sign_up=approval")
        wait_until(lambda: b'href="join.html"' in server.ask("start.html").body)


def test_notices_come_and_go_on_open_pages(page, contest):
    folder, server, _ = contest
    team_page, text = page.context.new_page(), "<b>Prizes</b> & more"
    page.goto(server.url)
    team_page.goto(server.url + "team.html")
    said = arena_here("competition", "announce", folder, text).stderr
    for each in (page, team_page):
        expect(each.locator(".announcement").first).to_contain_text(text, timeout=PATIENCE)
    assert server.ask("api/competition").json["notices"][0]["text"] == text
    arena_here("competition", "announce", folder, "--take-down", re.search(r"\d+", said)[0])
    for each in (page, team_page):
        expect(each.locator("#notices")).not_to_contain_text("Prizes", timeout=PATIENCE)


def test_the_organisers_pages_are_served_and_linked_and_nothing_else_is(page, contest):
    folder, server, _ = contest
    (pages := folder / "pages").mkdir()
    (pages / "prix été #1.md").write_text("# Prizes\n\n![A cup](cup.png)\n")
    (pages / "cup.png").write_bytes((ROOT / "docs/training.png").read_bytes())
    (folder / "private.md").write_text("A secret")
    (pages / "leak.md").symlink_to(folder / "private.md")
    (pages / "leak.png").symlink_to(folder / "results.sqlite")
    wait_until(lambda: b"Prizes</a>" in server.ask("").body)
    page.goto(server.url)
    page.get_by_role("link", name="Prizes").click()
    expect(page.locator("h1")).to_have_text("Prizes")
    expect(page.locator("[aria-current]")).to_have_text("Prizes")
    expect(page.get_by_alt_text("A cup")).not_to_have_js_property("naturalWidth", 0)
    for path in ("leak.html", "leak.png", "leak.md", "..%2Fprivate.html", "..%2Fresults.sqlite", "%00.html"):
        assert server.ask(f"pages/{path}").status == 404, path
