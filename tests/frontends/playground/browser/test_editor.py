"""The editor, and the help beside it."""

import pytest
from playwright.sync_api import expect


def test_a_first_visit_is_told_what_it_can_do(first_visit):
    welcome = first_visit.page.get_by_role("complementary", name="Welcome")
    expect(welcome).to_contain_text("Hover over a name")
    first_visit.button("Close").click()
    expect(welcome).to_have_count(0)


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
    visitor.editor.press("Home")  # which ends that step of the history
    visitor.write("x ← r̲ange 3 ◆ x²")
    visitor.shows("x := r_ange 3 ; x^2")
    visitor.editor.press("Control+z")
    visitor.shows("1")
    visitor.page.get_by_label("Decorated").check()


def test_mistakes_are_marked_where_they_are(visitor):
    visitor.write('"🙂"; nothing\n1 2 + 1 2 3\n2')
    marks = visitor.page.locator(".cm-line", has=visitor.page.locator("[class*=cm-lintRange]"))
    expect(marks).to_have_count(2)
    expect(visitor.page.locator(".cm-lintRange-error").first).to_have_text("nothing")
    visitor.editor.press("Control+Shift+M")
    expect(visitor.page.locator(".cm-panel-lint")).to_contain_text("cannot combine shape 2")
    visitor.button("close").click()


def test_hovering_shows_type_and_shape_by_mouse_and_by_keyboard(visitor):
    hover = visitor.page.locator(".hover")
    visitor.write("grid := 2 3 r_eshape 0.5\ngrid")
    visitor.editor.press("Control+i")
    expect(hover).to_contain_text("grid : Float, shape 2 3")
    visitor.editor.press("Home")
    expect(hover).to_have_count(0)
    visitor.editor.locator(".token-builtin").hover()
    expect(hover).to_contain_text("r_eshape : ")
    visitor.page.keyboard.press("Escape")
    expect(hover).to_have_count(0)


def test_a_tap_shows_what_hovering_would(visitor):
    visitor.page.mouse.move(0, 0)
    visitor.write("grid := 0.5 1.5\ngrid")
    visitor.editor.dispatch_event("pointerup", {"pointerType": "touch"})
    expect(visitor.page.locator(".hover")).to_contain_text("grid : Float, shape 2")


def test_the_keyboard_runs_and_leaves_the_editor(visitor):
    visitor.write("'+ r_/ r_ange 10")
    visitor.editor.press("Control+Enter")
    assert visitor.result() == "55\n"
    expect(visitor.editor.locator(".cm-line")).to_have_count(1)
    visitor.editor.press("Tab")
    expect(visitor.button("Add a file")).to_be_focused()


@pytest.mark.parametrize(
    ("old", "typed", "wanted"),
    [
        ('"width × height ≥ 5 m²"', '"Area: " c_at ', '"Area: " c̲at "width × height ≥ 5 m²"'),
        ("1 + 2", "a.xtl\n", "a.xtl\n1 + 2"),
    ],
    ids=["a string", "no listing"],
)
def test_typing_changes_nothing_else(visitor, old, typed, wanted):
    visitor.write(old)
    visitor.editor.press("Control+Home")
    visitor.editor.press_sequentially(typed, delay=50)  # so that Python sees the texts between
    visitor.editor.press("Control+End")
    visitor.editor.press_sequentially(" * 1")  # its glyph shows that Python has seen the last
    visitor.shows(wanted + " × 1")


def test_a_pasted_listing_becomes_its_program(visitor):
    visitor.write("a.xtl\n\n1x ← 1\n2x")
    visitor.shows("x ← 1\nx\n")


@pytest.mark.parametrize(("text", "glyph"), [("total := 2 *", "×"), ("1 <=", "≤")])
def test_a_mistake_on_a_glyph_is_marked(visitor, text, glyph):
    visitor.write(text)
    expect(visitor.marks).to_have_text(glyph)
    expect(visitor.marks).to_have_css("text-decoration-style", "wavy")


def test_a_click_inside_a_decorated_name_puts_the_cursor_there(visitor):
    visitor.write("r_eplicate_2")
    visitor.shows("r̲eplicate₂")
    name = visitor.editor.locator(".token-builtin")
    box = name.bounding_box()
    name.click(position={"x": box["width"] * 4 / 10, "y": box["height"] / 2})
    visitor.page.keyboard.press("X")
    visitor.shows("r̲eplXicate₂")


def test_names_are_completed_with_their_types_and_help(visitor):
    visitor.write('"nn:" u_se< "NN"\n')
    visitor.editor.press_sequentially("nn:softm")
    options = visitor.page.get_by_role("listbox").get_by_role("option")
    expect(options.first).to_contain_text("nn:s_oftmax")
    expect(options.first).to_contain_text("-> Float")
    expect(visitor.page.locator(".cm-completionInfo")).to_contain_text(">> nn:s_oftmax")
    options.first.click()
    visitor.shows('"nn:" u̲se< "NN"\nⁿⁿs̲oftmax')


@pytest.mark.parametrize(
    ("words", "found"),
    [("softmax", "s_oftmax"), ("square root", "s_qrt"), ("np.mean", "v.mean()"), ("r_/", "r_/")],
)
def test_the_reference_is_searched_by_name_by_words_and_by_numpy_s_names(visitor, words, found):
    visitor.page.keyboard.press("F1")
    visitor.help.get_by_role("searchbox").fill(words)
    expect(visitor.help.locator(".topic > summary > code").first).to_have_text(found)


def test_an_example_of_the_reference_runs_and_leaves_one_s_own_text(visitor):
    visitor.write("r_elu")
    visitor.editor.press("F1")
    example = visitor.help.locator(".topic[open] .example")
    expect(example).to_contain_text(":r_elu")
    example.get_by_role("button").click()
    assert visitor.result() == "".join(example.locator(".printed").all_text_contents())
    visitor.choose("Your program")
    visitor.shows("r̲elu")
    assert visitor.entries()[-1] == "Your program"


def test_a_lesson_runs_with_what_it_needs_of_earlier_ones_and_keeps_its_edits(visitor):
    visitor.page.keyboard.press("F1")
    visitor.button("Lessons").click()
    visitor.button("Next lesson").click()
    expect(visitor.help.get_by_role("heading", level=2)).to_have_text("2. A sentence")
    visitor.button("Try it").last.click()
    assert visitor.result() == "11 8\n"
    visitor.write("changed")
    visitor.choose("Your program")
    visitor.choose("Lesson: 2. A sentence, part 2")
    visitor.shows("changed")
