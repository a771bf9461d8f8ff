"""The banner claims no more than the evidence allows."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.commands import arena, arena_here


@pytest.mark.slow
def test_a_lead_is_not_called_certain_once_boards_have_been_added(page, tmp_path):
    arena(
        "run", "steady", "random", "--boards", 30, "--seed", "banner", "--workers", 1, "--out", tmp_path / "a"
    )
    extended = shutil.copytree(tmp_path / "a", tmp_path / "b")
    arena("extend", extended, "--boards", 10, "--seed", "more", "--workers", 1)
    for folder, words in ((tmp_path / "a", "That is certain"), (extended, "but boards were added after")):
        arena_here("publish", folder)
        page.goto((folder / "site/index.html").as_uri())
        expect(page.locator("#answer")).to_contain_text(words)
