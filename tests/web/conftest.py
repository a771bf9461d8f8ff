import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.web.browsing import watched_page


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    with watched_page(browser) as page:
        yield page
