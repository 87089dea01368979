"""Builds the site once with the real command, and opens it in Chromium and in Firefox.

With XETAL_SITE set to the folder of a built site, that one is tested instead.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from site_server import SiteServer
from visitor import Visitor


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    if built := os.environ.get("XETAL_SITE"):
        return Path(built)
    folder = tmp_path_factory.mktemp("playground") / "site"
    subprocess.run([sys.executable, "-m", "xetal", "playground", folder], check=True)
    return folder


@pytest.fixture(scope="module")
def downloads(browser_name, tmp_path_factory):
    return tmp_path_factory.mktemp(browser_name)


@pytest.fixture(scope="module", params=["chromium", "firefox-esr"])
def browser_name(request):
    return request.param


@pytest.fixture
def in_one_browser(browser_name):
    """For a slow test of code that does not depend on the browser."""
    if browser_name != "chromium":
        pytest.skip("Chromium alone runs this")


# No longer than a module, since Playwright's event loop would block others.
@pytest.fixture(scope="module")
def browser(browser_name, downloads):
    program = shutil.which(browser_name)
    assert program, f"these tests need `{browser_name}` on the PATH"
    options = {"executable_path": program, "downloads_path": downloads}
    with sync_playwright() as playwright:
        if browser_name == "chromium":
            yield playwright.chromium.launch(**options)
        else:  # this channel drives an ordinary Firefox, through WebDriver BiDi
            yield playwright.firefox.launch(channel="moz-firefox", **options)


@pytest.fixture(scope="module")
def first_visit(browser, site):
    """Python takes seconds to start, so the tests of a file share one page."""
    with SiteServer(site) as server, browser.new_context() as context:
        visitor = Visitor(context.new_page())
        visitor.address = server.address
        visitor.page.goto(server.address)
        visitor.first_output = visitor.result()
        assert visitor.status.text_content().startswith("Finished")
        yield visitor


@pytest.fixture
def visitor(first_visit):
    """That page, with "Your program" open. No script may fail on it."""
    if first_visit.menu.input_value() != "own":
        first_visit.choose("Your program")
    first_visit.exceptions.clear()
    yield first_visit
    assert first_visit.exceptions == []


@pytest.fixture
def server(site):
    with SiteServer(site) as server:
        yield server


@pytest.fixture
def new_visitor(browser):
    with browser.new_context() as context:
        yield Visitor(context.new_page())


@pytest.fixture
def early_visitor(new_visitor, server):
    """A new visitor, for whom Python is still on its way. The page must work without it."""
    server.faults = {"packages.zip": "slow", "pyodide.asm.wasm": "slow"}
    new_visitor.page.goto(server.address)
    new_visitor.editor.get_by_text("Attention as array algebra").wait_for()
    return new_visitor
