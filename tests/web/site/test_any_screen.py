"""Twelve long names and the longest calls, at every width."""

from pathlib import Path

import pytest

from arena.rules import Call
from arena.web.site.replay_data import board_data
from tests.web.fields import make_field
from tests.web.site.test_replay_viewer import played_out, site_with
from tests.web.site.test_site import site_of

pytestmark = pytest.mark.slow

TEAMS = "Alpha Beta Gamma Delta Epsilon Zeta Eta Theta Iota Kappa Lambda".split()  # noqa: SIM905
NAMES = [*(f"University of Northumbria Team {team}" for team in TEAMS), "steady"]
CALLS = [Call.ABUNDANCE, Call.ROYAL_ABUNDANCE, Call.DECLARED_ABUNDANCE, Call.ROYAL_DECLARED_ABUNDANCE]
SPOILED = Path(__file__).with_name("spoiled.js").read_text()


@pytest.fixture(scope="module")
def site(finished, tmp_path_factory):
    folder = tmp_path_factory.mktemp("long names")
    site = site_of(make_field(folder / "out", finished, NAMES, 1, 200), folder / "first")
    record = played_out(CALLS)[0]._replace(players=tuple(NAMES[:4]))
    board = board_data([record._replace(leg=leg) for leg in range(4)])
    board["games"][1]["penalties"] = [0, -120, 0, 0]
    return site_with(board, site, folder)


@pytest.mark.parametrize("width", [320, 390, 840, 900, 1000, 1280, 1920])
def test_every_name_and_call_can_be_read(page, site, width):
    page.set_viewport_size({"width": width, "height": 900})
    for address, selectors in {
        "index.html": [
            "tbody .name",
            ".grid tbody th span",
            ".chart li span",
            ".swings dt",
            "td.range, td.interval",
        ],
        "replay.html#board=1": [".of-scores tbody th", ".of-calls td:not(:empty)"],
        "replay.html#board=1&leg=0&move=4": [".plate .player", ".spoken", ".of-calls button"],
        "bots/1.html": ["h1"],
        "rules.html": ["dd"],
    }.items():
        page.goto(f"{site.as_uri()}/{address}")
        page.wait_for_selector(selectors[0])
        assert page.evaluate("document.documentElement.scrollWidth") == width, address
        assert {selector: page.evaluate(SPOILED, selector) for selector in selectors} == {
            s: [] for s in selectors
        }


@pytest.mark.parametrize("width", [320, 840, 1000, 1920])
def test_the_grid_fits_or_says_that_there_is_more(page, site, width):
    page.set_viewport_size({"width": width, "height": 900})
    page.goto((site / "index.html").as_uri())
    page.locator(".grid td:has(b)").evaluate_all(
        "all => all.forEach(cell => { cell.className = 'behind'; cell.firstChild.textContent = '−10.36'; })"
    )
    fits = page.locator("#grid").evaluate("grid => grid.scrollWidth <= grid.clientWidth")
    assert fits or page.get_by_text("for more columns").is_visible()


def test_no_card_covers_the_label_of_the_turn_up(page, site):
    page.set_viewport_size({"width": 320, "height": 900})
    page.goto(f"{site.as_uri()}/replay.html#board=1&leg=0&move=0")
    page.wait_for_selector(".turn-up")
    label = page.locator(".turn-up").evaluate(
        "e => { const ink = new Range(); ink.selectNode(e.lastChild); return ink.getBoundingClientRect(); }"
    )
    for part in (".far .playing-card", ".far .plate"):
        box = page.locator(part).first.bounding_box()
        assert label["right"] <= box["x"] or label["bottom"] <= box["y"]
