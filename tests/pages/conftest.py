"""A real browser without a network, in which any error or request of a page fails the test."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("UNCREASE_REQUIRE_BROWSER"):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser, tmp_path):
    context = browser.new_context(offline=True, has_touch=True)
    page, trouble = context.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
    page.on(
        "request", lambda r: r.url.startswith(("file", "blob", "data")) or trouble.append(r.url)
    )

    def show(source, width=1200):
        if not isinstance(source, Path):
            source.save(source := tmp_path / "page.html")
        page.set_viewport_size({"width": width, "height": 1000})
        page.goto(source.as_uri())
        page.wait_for_selector("#key *")
        return page

    yield show
    context.close()
    assert trouble == []
