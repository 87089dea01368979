"""Downloads that fail and then recover, and what is done on the page before Python has come."""

import re
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect
from visitor import link_to


def test_each_failed_download_is_reported_and_a_retry_mends_everything(new_visitor, server):
    visitor, alert = new_visitor, new_visitor.page.get_by_role("alert")
    server.faults = {"playground.json": 503}
    visitor.page.goto(server.address)
    expect(alert).to_contain_text("playground.json did not come: the server answered 503")
    for name, fault, message, button in [
        ("playground.json", "short", "playground.json came incomplete", "Run"),
        ("packages.zip", 404, "packages.zip is missing", "Retry"),
        ("packages.zip", "cut", re.compile("packages.zip (did not come|came incomplete)"), "Run"),
        ("packages.zip", 503, "the server answered 503", "Run"),
        ("packages.zip", "short", "packages.zip came incomplete", "Retry"),
    ]:
        server.faults = {name: fault}
        visitor.button(button).click()
        expect(alert).to_contain_text(message)
        expect(visitor.status).to_have_text("Python did not load.")

    server.faults = {}
    visitor.button("Retry").click()
    expect(visitor.output).to_contain_text("animal")  # the first run was still waiting
    expect(alert).to_have_count(0)
    assert server.asked.count("pyodide.asm.wasm") == 1
    visitor.write("2 * nothing")
    visitor.shows("2 × nothing")
    expect(visitor.marks).to_have_text("nothing")


@pytest.mark.parametrize(
    ("fault", "message"), [("short", "worker.js came incomplete"), ("wrong", "could not start")]
)
def test_a_faulty_worker_is_fetched_again(new_visitor, server, fault, message):
    server.faults = {"worker.js": fault}
    new_visitor.page.goto(server.address)
    expect(new_visitor.page.get_by_role("alert")).to_contain_text(message)
    server.faults = {"worker.js": 503}
    new_visitor.button("Retry").click()
    expect(new_visitor.page.get_by_role("alert")).to_contain_text("worker.js did not come")


def test_a_stalled_download_is_given_up(new_visitor, server):
    server.faults = {"packages.zip": "stalled"}
    new_visitor.page.add_init_script(
        "const wait = setTimeout; setTimeout = (f, ms, ...rest) => wait(f, ms / 10, ...rest)"
    )
    new_visitor.page.goto(server.address)
    expect(new_visitor.page.get_by_role("alert")).to_contain_text("nothing came for 20 seconds")


def test_without_its_script_the_page_says_so(new_visitor, server):
    server.faults = {"page.js": 503}
    new_visitor.page.goto(server.address)
    note = new_visitor.page.get_by_text("Reload the page")
    note.evaluate("note => note.getAnimations().forEach(it => it.finish())")
    expect(note).to_be_visible()


def test_the_first_example_shows_while_python_loads(early_visitor):
    expect(early_visitor.editor).to_contain_text("ᵘs̲cores ← { X →")
    expect(early_visitor.page.get_by_role("progressbar")).to_be_visible()


def test_no_glyph_outlasts_its_text(early_visitor):
    line = early_visitor.editor.locator(".cm-line", has_text="1e9")
    line.click()
    early_visitor.editor.press("End")
    for key in ["ArrowLeft"] * len(" 1.0 - M }") + ["Shift+ArrowLeft", "+"]:
        early_visitor.editor.press(key)
    expect(line).to_contain_text("− 1e9 + 1.0 − M }")
    early_visitor.editor.press("#")
    expect(line).to_contain_text("− 1e9 +# 1.0 - M }")


@pytest.mark.usefixtures("in_one_browser")
def test_what_came_before_python_is_converted_as_it_was_meant(early_visitor, server):
    visitor = early_visitor
    visitor.page.get_by_label("Decorated").uncheck()
    visitor.choose("Your program")
    visitor.write('"a × b"\n2 × 3')
    visitor.editor.press("Control+Home")
    visitor.editor.press('"')
    server.faults.clear()
    visitor.shows('""a × b"\n2 * 3')

    visitor.page.goto(server.address + link_to("\ufeffx ← 1\r\nx × 2\r\n"))
    visitor.shows("x := 1\nx * 2\n")
    expect(visitor.button("Reset")).to_be_disabled()


def test_the_command_s_own_server_gives_the_site(site):
    serve = "import sys, xetal.frontends.playground.building as it; it.serve(sys.argv[1])"
    with subprocess.Popen([sys.executable, "-c", serve, site], stdout=subprocess.PIPE) as server:
        try:
            [address] = re.findall(r"http://127\.0\.0\.1:\d+/", server.stdout.readline().decode())
            assert (
                build_opener(ProxyHandler({})).open(address).read()
                == (site / "index.html").read_bytes()
            )
        finally:
            server.terminate()
