"""The playground as a visitor uses it."""

import re

from playwright.sync_api import expect

# Tests wait for what the page shows, never for a time, so only a failure takes this long.
PATIENCE_MS = 150_000
expect.set_options(timeout=PATIENCE_MS)


class Visitor:
    def __init__(self, page):
        self.page = page
        self.editor = page.get_by_role("textbox", name="Program text")
        self.menu = page.get_by_role("combobox")
        self.status = page.locator("#status")
        self.output = page.locator("#output")
        self.requests = []
        page.context.on("request", lambda request: self.requests.append(request.url))
        page.set_default_timeout(PATIENCE_MS)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def write(self, text):
        """Replace the editor's text, as a paste does."""
        self.editor.press("Control+a")
        self.page.keyboard.insert_text(text)

    def shows(self, text):
        """Wait until the editor's lines are drawn as this text."""
        expect(self.editor.locator(".cm-line")).to_have_text(text.split("\n"))

    def run(self, text=None, button="Run"):
        """Gives the output, once the run has ended."""
        if text is not None:
            self.write(text)
        self.button(button).click()
        return self.result()

    def result(self):
        expect(self.status).to_have_text(re.compile("Finished|Ended|Stopped|crashed|not load"))
        return self.output.text_content()
