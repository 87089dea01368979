"""Links, and the visitor's own texts. None of this needs Python."""

import base64
import zlib

import pytest
from playwright.sync_api import expect
from visitor import Visitor, link_to

# People have links like this one. It must open in every later release: never change it.
LINK = (
    "#v1=eJxTVnAvOrzn8PxUhQ_zZzZxlVrlxqcm5ilY2SpUK5Qp6NopaKhrKxTF6yuUaSroK5TEJ-bkVAIlauEqjRS0gPKJee"
    "mpCiYKygr29vZ2dnZcABuTGtI"
)
LINKED = "# Grüße 🙂\nu:m_ean := { v -> ('+ r_/ v) / t_ally v }\nu:m_ean 2 * r_ange 4 # ???>>>\n"


def second_tab(visitor, server):
    other = Visitor(visitor.page.context.new_page())
    other.page.goto(server.address)
    return other


@pytest.mark.parametrize("link", [LINK, LINK.replace("=", "%3D") + "%3D"], ids=["v1", "encoded"])
def test_a_link_of_version_1_is_shown_and_not_run(early_visitor, server, link):
    early_visitor.open(server.address + link)
    early_visitor.shows(LINKED)
    expect(early_visitor.status).to_contain_text("press Run")
    expect(early_visitor.button("Stop")).to_be_disabled()


def test_what_version_0_1_stored_opens(early_visitor, server):
    kept = {
        "text:own": "mine",
        "text:tour.xtl": "my tour",
        f"text:{LINK}": "theirs, changed",
        "text:gone.xtl": "of an example that is no more",
        "open": "tour.xtl",
        "spelling": "ascii",
    }
    store = "kept => Object.entries(kept).forEach(([key, it]) => localStorage[`xetal:${key}`] = it)"
    early_visitor.page.evaluate(store, kept)
    early_visitor.open(server.address)
    early_visitor.shows("my tour")
    expect(early_visitor.page.get_by_label("Decorated")).not_to_be_checked()
    for label, key in [("Your program", "own"), ("gone.xtl",) * 2, ("Shared: # Grüße 🙂", LINK)]:
        early_visitor.choose(label)
        early_visitor.shows(kept[f"text:{key}"])
    early_visitor.button("Reset").click()
    early_visitor.shows(LINKED)


def test_share_makes_a_link_in_the_documented_format(early_visitor, server):
    early_visitor.page.evaluate("() => { navigator.clipboard.writeText = it => self.copied = it }")
    early_visitor.write(LINKED)
    early_visitor.button("Share").click()
    expect(early_visitor.status).to_have_text("The link is copied.")
    packed = early_visitor.page.evaluate("copied").removeprefix(server.address + "#v1=")
    assert zlib.decompress(base64.urlsafe_b64decode(packed + "==")).decode() == LINKED


def test_after_share_a_reload_keeps_the_text_one_s_own(early_visitor):
    early_visitor.choose("Your program")
    early_visitor.write("mine")
    early_visitor.button("Share").click()
    expect(early_visitor.status).to_contain_text("The link is")
    early_visitor.page.reload()
    early_visitor.shows("mine")
    expect(early_visitor.menu).to_have_value("own")


def test_shared_programs_stay_in_the_menu_with_their_edits(early_visitor, server):
    visitor = early_visitor
    visitor.choose("Your program")
    visitor.write("one\n1")
    visitor.page.goto(server.address + link_to("one\n1"))  # the same as the open text
    expect(visitor.status).to_contain_text("Someone shared this")
    visitor.write("changed")
    visitor.page.goto(server.address + link_to("one\n2"))
    visitor.shows("one\n2")
    visitor.choose("Your program")
    visitor.page.reload()
    visitor.shows("one\n1")
    assert visitor.entries()[-3:] == ["Your program", "Shared: one", "Shared: one (2)"]
    visitor.choose("Shared: one")
    visitor.shows("changed")

    visitor.page.once("dialog", lambda dialog: dialog.accept())
    visitor.button("Remove entry").click()
    expect(visitor.menu).to_have_value("own")
    assert visitor.entries()[-2:] == ["Your program", "Shared: one"]


def test_a_bad_link_is_explained(early_visitor, server):
    for link, message in [
        (LINK[:-9], "damaged"),
        ("#v2=abc", "newer playground"),
        ("#v1", "cut short"),
        (link_to("1" * (2**20 + 1)), "at most 1 MiB"),
    ]:
        early_visitor.page.goto(server.address + link)
        expect(early_visitor.status).to_contain_text(message)
    early_visitor.open(server.address + "#v1=%%%")
    expect(early_visitor.status).to_contain_text("damaged")


def test_two_tabs_show_each_other_s_edits(early_visitor, server):
    older = early_visitor
    older.choose("Your program")
    older.write("begun")
    newer = second_tab(older, server)
    newer.shows("begun")
    newer.write("an hour of work")
    older.page.bring_to_front()
    older.shows("an hour of work")
    older.editor.press("Control+End")
    older.editor.press("!")
    newer.page.bring_to_front()
    newer.shows("an hour of work!")


def test_a_tab_that_missed_another_s_edits_keeps_both_texts(early_visitor, server):
    older = early_visitor
    older.page.add_init_script("""for (const kind of ["storage", "focus"])
        addEventListener(kind, event => event.stopImmediatePropagation())""")
    older.choose("Your program")
    older.write("begun")
    older.page.reload()
    older.shows("begun")
    newer = second_tab(older, server)
    newer.shows("begun")
    newer.write("an hour of work")
    older.page.bring_to_front()
    older.editor.evaluate("""async () => {
        while (localStorage["xetal:text:own"] === "begun") await new Promise(go => setTimeout(go))
    }""")
    older.write("something else")
    expect(older.status).to_contain_text("Another tab")
    older.choose("Your program, from another tab")
    older.shows("an hour of work")
    older.choose("Your program")
    older.shows("something else")


def test_where_storage_is_refused_the_page_works_and_says_so(early_visitor):
    early_visitor.page.add_init_script("""
        for (const name of ["localStorage", "indexedDB", "BroadcastChannel"])
            Object.defineProperty(self, name, { get() { throw new Error("insecure") } })""")
    early_visitor.page.reload()
    expect(early_visitor.editor).to_contain_text("Attention")
    early_visitor.write("mine")
    expect(early_visitor.status).to_contain_text("will not keep your text")
    early_visitor.choose("tour.xtl")
    early_visitor.choose("attention.xtl")
    early_visitor.shows("mine")


def test_reset_can_be_undone_by_button_and_by_key(early_visitor):
    visitor = early_visitor
    visitor.write("mine")
    visitor.button("Reset").click()
    expect(visitor.editor).to_contain_text("Attention as array algebra")
    visitor.page.keyboard.press("Control+z")
    visitor.shows("mine")
    visitor.button("Reset").click()
    visitor.choose("tour.xtl")
    visitor.choose("attention.xtl")
    visitor.button("Undo").click()
    visitor.shows("mine")


def test_on_a_phone_the_controls_fit_and_keep_their_places(early_visitor):
    visitor = early_visitor
    visitor.page.set_viewport_size({"width": 320, "height": 640})
    visitor.page.evaluate("document.fonts.ready.then(() => {})")
    names = ("Undo", "Reset", "Run", "Stop", "Explain", "Share", "Help", "Add a file")
    controls = [visitor.menu, *map(visitor.button, names)]
    before = [control.bounding_box() for control in controls]
    visitor.write("changed")
    expect(visitor.button("Reset")).to_be_enabled()
    assert [control.bounding_box() for control in controls] == before
    for control in [*controls, visitor.status]:
        expect(control).to_be_in_viewport(ratio=0.99)
    assert visitor.page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize(("width", "along"), [(1200, "width"), (400, "height")])
def test_the_panes_can_be_resized_for_good(early_visitor, width, along):
    page = early_visitor.page
    page.set_viewport_size({"width": width, "height": 800})
    divider, pane = page.get_by_role("separator"), page.locator("#program")
    before, box = pane.bounding_box()[along], divider.bounding_box()
    x, y = box["x"] + 3, box["y"] + 3
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(*((x - 100, y) if along == "width" else (x, y - 100)))
    page.mouse.up()
    page.reload()
    expect(early_visitor.editor).to_contain_text("Attention")
    assert pane.bounding_box()[along] == pytest.approx(before - 100, abs=4)
    divider.press("ArrowRight")
    assert pane.bounding_box()[along] > before - 90
