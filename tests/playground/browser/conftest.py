"""Builds the site once with the real command, and opens it in Chromium."""

import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright
from visitor import Visitor


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playground")
    command = [sys.executable, "-m", "xetal", "playground", "site", "--serve"]
    with (
        open(folder / "log", "w") as log,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=log) as server,
    ):
        try:
            said = server.stdout.readline() + server.stdout.readline()
            found = re.search(r"http://127\.0\.0\.1:\d+/", said.decode())
            assert found, (folder / "log").read_text()
            yield found[0]
        finally:
            server.terminate()


@pytest.fixture(scope="module")  # no longer, since Playwright's event loop would block others
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "these tests need `chromium` on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def first_visit(browser, address):
    """Python takes seconds to start, so the tests of a file share one page."""
    with browser.new_context() as context:
        visitor = Visitor(context.new_page())
        visitor.page.goto(address)
        visitor.first_output = visitor.result()
        assert visitor.status.text_content().startswith("Finished")
        yield visitor


@pytest.fixture
def visitor(first_visit):
    first_visit.menu.select_option("Your program")
    return first_visit


@pytest.fixture
def early_visitor(browser, address):
    """A new visitor, for whom Python is still on its way. The page must work without it."""
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        context.route("**/packages.zip", lambda route: None)
        visitor = Visitor(context.new_page())
        visitor.page.goto(address)
        yield visitor
