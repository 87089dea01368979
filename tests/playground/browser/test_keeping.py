"""Links, the visitor's own text, and the page before Python has come."""

import base64
import zlib

import pytest
from playwright.sync_api import expect

# People have links like this one. It must open in every later release: never change it.
LINK = (
    "#v1=eJxTVnAvOrzn8PxUhQ_zZzZxlVrlxqcm5ilY2SpUK5Qp6NopaKhrKxTF6yuUaSroK5TEJ-bkVAIlauEqjRS0gPKJee"
    "mpCiYKygr29vZ2dnZcABuTGtI"
)
LINKED = "# Grüße 🙂\nu:m_ean := { v -> ('+ r_/ v) / t_ally v }\nu:m_ean 2 * r_ange 4 # ???>>>\n"


def link_to(program):
    return "#v1=" + base64.urlsafe_b64encode(zlib.compress(program.encode())).decode().rstrip("=")


def test_the_first_example_shows_while_python_loads(early_visitor):
    expect(early_visitor.editor).to_contain_text("ᵘs̲cores ← { X →")
    expect(early_visitor.page.get_by_role("progressbar")).to_be_visible()


def test_a_link_of_version_1_is_shown_and_not_run(early_visitor, address):
    early_visitor.page.goto("about:blank")
    early_visitor.page.goto(address + LINK)
    early_visitor.shows(LINKED)
    expect(early_visitor.status).to_contain_text("press Run")
    expect(early_visitor.button("Stop")).to_be_disabled()


def test_share_copies_a_link_in_the_documented_format(early_visitor, address):
    early_visitor.write(LINKED)
    early_visitor.button("Share").click()
    expect(early_visitor.status).to_have_text("The link is copied.")
    link = early_visitor.page.evaluate("navigator.clipboard.readText()")
    packed = link.removeprefix(address + "#v1=")
    assert zlib.decompress(base64.urlsafe_b64decode(packed + "==")).decode() == LINKED


def test_after_share_a_reload_keeps_the_text_one_s_own(early_visitor):
    early_visitor.menu.select_option("Your program")
    early_visitor.write("mine")
    early_visitor.button("Share").click()
    expect(early_visitor.status).to_have_text("The link is copied.")
    early_visitor.page.reload()
    early_visitor.shows("mine")
    early_visitor.write("mine, changed")
    early_visitor.page.reload()
    early_visitor.shows("mine, changed")
    expect(early_visitor.menu).to_have_value("own")


@pytest.mark.parametrize("program", ["Your program", "tour.xtl"])
def test_own_text_survives_a_reload_and_a_shared_program(early_visitor, address, program):
    visitor = early_visitor
    visitor.menu.select_option(program)
    visitor.write("mine")
    visitor.page.goto(address + LINK)
    visitor.shows(LINKED)
    visitor.write("theirs, changed")
    visitor.page.reload()
    visitor.shows("theirs, changed")
    visitor.page.goto(address)
    visitor.shows("mine")
    expect(visitor.button("Stop")).to_be_disabled()


def test_reset_brings_an_example_back_and_can_be_undone(early_visitor):
    early_visitor.write("mine")
    early_visitor.menu.select_option("tour.xtl")
    early_visitor.menu.select_option("attention.xtl")
    early_visitor.button("Reset").click()
    expect(early_visitor.editor).to_contain_text("Attention as array algebra")
    early_visitor.editor.press("Control+z")
    early_visitor.shows("mine")


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (LINK[:-9], "damaged"),
        ("#v1=%%%", "damaged"),
        ("#v2=abc", "newer playground"),
        (link_to("1" * (2**20 + 1)), "at most 1 MiB"),
    ],
    ids=["cut short", "not base 64", "later version", "too long"],
)
def test_a_bad_link_is_explained(early_visitor, address, link, message):
    early_visitor.page.goto("about:blank")
    early_visitor.page.goto(address + link)
    expect(early_visitor.status).to_contain_text(message)


def test_a_failed_download_is_reported(early_visitor):
    early_visitor.page.route("**/packages.zip", lambda route: route.fulfill(status=404))
    early_visitor.page.reload()
    expect(early_visitor.status).to_contain_text("packages.zip is missing")


def test_it_fits_a_phone(early_visitor):
    early_visitor.page.set_viewport_size({"width": 320, "height": 640})
    early_visitor.write("changed")
    for name in ("Reset", "Run", "Stop", "Explain", "Share"):
        expect(early_visitor.button(name)).to_be_in_viewport(ratio=1)
    expect(early_visitor.status).to_be_in_viewport(ratio=1)
    assert early_visitor.page.evaluate("document.documentElement.scrollWidth") == 320
