"""The playground as a visitor uses it."""

import base64
import re
import zlib
from urllib.parse import unquote
from xml.etree import ElementTree

from playwright.sync_api import expect

# Tests wait for what the page shows, never for a time, so only a failure takes this long.
PATIENCE_MS = 150_000
expect.set_options(timeout=PATIENCE_MS)

# Firefox gives a script no clipboard, and empties the data that an event is made with.
PASTE = """(editor, text) => {
    const value = new DataTransfer();
    const event = new Event("paste", { bubbles: true, cancelable: true });
    value.setData("text/plain", text);
    editor.dispatchEvent(Object.defineProperty(event, "clipboardData", { value }));
}"""


def link_to(program):
    """By the manual's recipe."""
    return "#v1=" + base64.urlsafe_b64encode(zlib.compress(program.encode())).decode().rstrip("=")


class Visitor:
    def __init__(self, page):
        self.page = page
        self.editor = page.get_by_role("textbox", name="Program text")
        self.menu = page.get_by_role("combobox")
        self.status = page.locator("#status")
        self.output = page.locator("#output")
        self.help = page.get_by_role("complementary", name="Help")
        self.marks = page.locator(".cm-lintRange")
        self.requests, self.exceptions = [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda exception: self.exceptions.append(exception.message))
        page.set_default_timeout(PATIENCE_MS)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def open(self, address):
        """Load the page afresh, as from another site."""
        self.page.goto("about:blank")
        self.page.goto(address)

    def entries(self):
        return self.menu.get_by_role("option").all_text_contents()

    def choose(self, label):
        self.menu.select_option(label=label)

    def write(self, text):
        """Paste over the editor's text."""
        self.editor.press("Control+a")
        self.editor.evaluate(PASTE, text)

    def shows(self, text):
        """Wait until the editor's lines are drawn as this text."""
        expect(self.editor.locator(".cm-line")).to_have_text(text.split("\n"))

    def wait_until(self, condition):
        """For what `expect` cannot see."""
        for _ in range(PATIENCE_MS // 100):
            if condition():
                return
            self.page.wait_for_timeout(100)
        raise TimeoutError

    def run(self, text=None, button="Run"):
        """Gives the output, once the run has ended."""
        if text is not None:
            self.write(text)
        self.button(button).click()
        return self.result()

    def result(self):
        expect(self.status).to_have_text(re.compile("Finished|Ended|Stopped|crashed|not load"))
        return self.output.text_content()

    def pictures(self):
        """The root of each picture's SVG."""
        addresses = self.output.get_by_role("img").evaluate_all("all => all.map(it => it.src)")
        return [ElementTree.fromstring(unquote(it.partition(",")[2])) for it in addresses]
