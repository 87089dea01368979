"""Editing and running, in the page."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[3]
GOLDEN = ROOT / "tests/examples/golden"
ENDLESS = "u:f_ib := { n -> n < 2 ? n; (u:f_ib n - 1) + u:f_ib n - 2 }\np_rint! 7\nu:f_ib 99"


def test_it_opens_on_attention_with_its_output(first_visit):
    assert first_visit.first_output == (GOLDEN / "attention.txt").read_text(encoding="utf-8")
    expect(first_visit.page.get_by_role("progressbar")).to_have_count(0)


def test_every_example_in_the_menu_runs(visitor):
    *names, own = visitor.menu.get_by_role("option").all_text_contents()
    assert own == "Your program"
    assert {"attention.xtl", "macros.xtl", "train-attention.xtl"} <= set(names)
    assert not {"GPT2.xtl", "iris.xtl"} & set(names)
    for name in names:
        visitor.menu.select_option(name)
        output = visitor.run()
        assert visitor.status.text_content().startswith("Finished"), output
        assert output
        pictures = list(GOLDEN.glob(f"{Path(name).stem}-*.svg"))
        expect(visitor.output.get_by_role("img")).to_have_count(len(pictures))


def test_typed_ascii_is_drawn_decorated_unless_switched_off(visitor):
    visitor.write("# 🙂\n")
    visitor.editor.press_sequentially("u:f_ := { 2 * r_ev_2 _r }")
    visitor.shows("⍝ 🙂\nᵘf̲ ← { 2 × r̲ev₂ ⍵ }")
    for _ in range(3):
        visitor.editor.press("ArrowLeft")
    visitor.shows("⍝ 🙂\nᵘf̲ ← { 2 × r̲ev₂ _r }")
    visitor.page.get_by_label("Decorated").uncheck()
    visitor.shows("# 🙂\nu:f_ := { 2 * r_ev_2 _r }")
    visitor.page.get_by_label("Decorated").check()


def test_pasted_glyphs_become_ascii_and_one_undo_takes_them_away(visitor):
    visitor.page.get_by_label("Decorated").uncheck()
    visitor.write("1")
    visitor.menu.select_option("tour.xtl")
    visitor.menu.select_option("Your program")
    visitor.write("x ← r̲ange 3 ◆ x²")
    visitor.shows("x := r_ange 3 ; x^2")
    visitor.editor.press("Control+z")
    visitor.shows("1")
    visitor.page.get_by_label("Decorated").check()


def test_the_font_keeps_columns_after_underlines_arrows_and_wide_characters(visitor):
    visitor.run('"abcdef|"\n"r̲g̲←→◆⍝|"\n"日本🙂|"')
    visitor.page.evaluate("document.fonts.ready")
    bars = visitor.output.evaluate("""pane => {
        const texts = document.createTreeWalker(pane, NodeFilter.SHOW_TEXT), found = [];
        while (texts.nextNode()) for (const bar of texts.currentNode.data.matchAll(/[|]/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, bar.index);
            range.setEnd(texts.currentNode, bar.index + 1);
            found.push(range.getBoundingClientRect().left);
        }
        return found;
    }""")
    assert bars == pytest.approx([bars[0]] * 3, abs=0.5)


def test_mistakes_are_marked_where_they_are(visitor):
    visitor.write('"🙂"; nothing\n1 2 + 1 2 3\n2')
    marks = visitor.page.locator(".cm-line", has=visitor.page.locator("[class*=cm-lintRange]"))
    expect(marks).to_have_count(2)
    expect(visitor.page.locator(".cm-lintRange-error").first).to_have_text("nothing")
    visitor.editor.press("Control+Shift+M")
    expect(visitor.page.locator(".cm-panel-lint")).to_contain_text("cannot combine shape 2")


def test_hovering_shows_type_and_shape_by_mouse_and_by_keyboard(visitor):
    hover = visitor.page.locator(".hover")
    visitor.write("grid := 2 3 r_eshape 0.5\ngrid")
    visitor.editor.press("Control+i")
    expect(hover).to_contain_text("grid : Float, shape 2 3")
    visitor.editor.press("Home")
    expect(hover).to_have_count(0)
    visitor.editor.locator(".token-builtin").hover()
    expect(hover).to_contain_text("r_eshape : ")


def test_the_keyboard_runs_and_leaves_the_editor(visitor):
    visitor.write("'+ r_/ r_ange 10")
    visitor.editor.press("Control+Enter")
    assert visitor.result() == "55\n"
    expect(visitor.editor.locator(".cm-line")).to_have_count(1)
    visitor.editor.press("Tab")
    expect(visitor.output).to_be_focused()


def test_explain_shows_the_steps(visitor):
    assert re.search(r"#1 +r_ange 3 +Int +shape 3", visitor.run("2 * r_ange 3", "Explain"))


def test_while_a_program_runs_one_can_edit_and_stop_it(visitor):
    visitor.write(ENDLESS)
    visitor.button("Run").click()
    expect(visitor.output).to_contain_text("7")
    visitor.write("6 * 7")
    visitor.shows("6 × 7")
    visitor.button("Stop").click()
    expect(visitor.status).to_have_text("Stopped.")
    assert visitor.run() == "42\n"


def test_after_a_crash_it_is_ready_again_with_the_text_kept(visitor):
    visitor.run("1")
    for worker in visitor.page.workers:  # the editor's Python too
        worker.evaluate("""self.pyodide?.runPython(
            "import json, os; json.loads = lambda text: os.abort()")""")
    visitor.run("6 * 7")
    expect(visitor.status).to_contain_text("crashed")
    assert visitor.run() == "42\n"
    visitor.editor.press_sequentially(" / 2")
    visitor.shows("6 × 7 ÷ 2")


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("u:f_ := { n -> u:f_ 1 + p_rint! n }; u:f_ 1", "the page shows at most 10,000 lines"),
        ("u:f_ := { n -> 1 + u:f_ n }; u:f_ 1", "past the limit: about 200,000"),
        ("u:f_ := { n -> n = 0 ? 1 d_iv n; 1 + u:f_ n - 1 }; u:f_ 50000", "divide by zero"),
        ("u:f_ := { n -> 1 + u:f_ n }; 'u:f_ e_ach r_ange 1000", "past the limit: about 200,000"),
        ("r_ange 1 + 2 ^ 24", "past the limit of 2^24"),
        ('"p:" u_se< "Plot"; ("a" "b") p:b_ars! 1 2', "browser page does not have"),
        ('"" []N_PUT "/lib/python3.14/site-packages/difflib.py"', "Permission denied"),
    ],
)
def test_a_limit_ends_the_run_with_an_error(visitor, program, message):
    assert message in visitor.run(program)
    expect(visitor.status).to_have_text("Ended with an error.")


@pytest.mark.parametrize(
    ("program", "result"),
    [
        ("2000000000 * g_rade 3 1 2", "4000000000 6000000000 2000000000"),
        ("(1 0 > 0) < 3000000000", "1 1"),
        ("3000000000 ^ 1 0 > 0", "3000000000 1"),
    ],
)
def test_ints_have_64_bits(visitor, program, result):
    assert visitor.run(program) == result + "\n"


def test_output_is_text_and_a_picture_is_an_image_in_its_place(visitor):
    markup = "<img src='x' onerror='document.title=1'>"
    svg = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'>"
    svg += "<script>top.document.title=1</script></svg>"
    assert visitor.run(f'"{markup}"\n_ := []S_HOW "{svg}"\n2') == f"{markup}\n2\n"
    tags = visitor.output.locator("*").evaluate_all("all => all.map(each => each.tagName)")
    assert tags == ["PRE", "IMG", "PRE"]
    expect(visitor.output.get_by_role("img")).to_have_js_property("naturalWidth", 9)
    assert visitor.page.title() == "X_eTaL playground"


def test_nothing_comes_from_anywhere_else(first_visit, address):
    assert f"{address}packages.zip" in first_visit.requests
    assert [url for url in first_visit.requests if not url.startswith((address, "data:"))] == []
