"""A long name with no space in it wraps, on every page of a site."""

import pytest

from tests.commands import arena
from tests.web.site.test_site import site_of

pytestmark = pytest.mark.slow

LONG = [letter * 50 for letter in "WMH"]
COMMANDS = {
    "comparison": ["compare", f"{LONG[0]}=bold", f"{LONG[1]}=random", "--max-boards", 12, "--field"],
    "tournament": ["run", f"{LONG[0]}=bold", f"{LONG[1]}=random", "--boards", 12, "--name", "N" * 50],
}


@pytest.mark.parametrize("kind", COMMANDS)
def test_no_page_scrolls_sideways_on_a_phone(page, tmp_path, kind):
    options = "--seed", "long", "--workers", 1, "--out", tmp_path / "out"
    arena(*COMMANDS[kind], f"{LONG[2]}=novice", *options)
    site = site_of(tmp_path / "out", tmp_path / "site")
    addresses = [path.relative_to(site).as_posix() for path in site.rglob("*.html")]
    addresses += ["replay.html#board=1&leg=0&move=6", "replay.html#board=1&leg=1&move=99"]
    page.set_viewport_size({"width": 390, "height": 720})
    widths = {}
    for address in addresses:
        page.goto("about:blank")
        page.goto(f"{site.as_uri()}/{address}")
        if address.startswith("replay.html"):
            page.wait_for_selector(".plate" if "leg" in address else ".leg")
        page.locator("details").evaluate_all("all => all.forEach(one => { one.open = true; })")
        widths[address] = page.evaluate("document.documentElement.scrollWidth")
    assert "bots/1.html" in widths
    assert widths == dict.fromkeys(addresses, 390)
