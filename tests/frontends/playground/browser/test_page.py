"""Running, in the page: its output, its pictures and its files."""

import io
import re
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

ROOT = Path(__file__).parents[4]
GOLDEN = ROOT / "tests/examples/golden"
ELSEWHERE = {"GPT2.xtl", "chat.xtl", "similar.xtl"}
EXAMPLES = sorted({file.name for file in ROOT.glob("examples/*.xtl")} - ELSEWHERE)
PICTURES = {"attention": 0, "digits": 2, "macros": 0, "tour": 0, "words": 0}  # the others draw one
SHORTER = {
    "char-gpt.xtl": ("300", "2"),
    "digits.xtl": ("600", "60"),
    "transformer.xtl": ("300", "30"),
}
PLOT = '"p:" u_se< "Plot"; nan := f_irst n_umbers "nan"\n'
ENDLESS = "u:f_ib := { n -> n < 2 ? n; (u:f_ib n - 1) + u:f_ib n - 2 }\np_rint! 7\nu:f_ib 99"


def test_it_opens_on_attention_with_its_output(first_visit):
    assert first_visit.first_output == (GOLDEN / "attention.txt").read_text(encoding="utf-8")
    expect(first_visit.page.get_by_role("progressbar")).to_have_count(0)


def test_the_menu_has_the_examples_that_work_in_a_browser(visitor):
    assert sorted(visitor.entries()) == sorted([*EXAMPLES, "Your program"])


@pytest.mark.usefixtures("in_one_browser")
@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs_and_draws_its_pictures(visitor, name):
    visitor.choose(name)
    if name in SHORTER:
        text = (ROOT / "examples" / name).read_text(encoding="utf-8")
        assert SHORTER[name][0] in text
        visitor.write(text.replace(*SHORTER[name]))
    output = visitor.run()
    assert visitor.status.text_content().startswith("Finished"), output
    assert len(visitor.pictures()) == PICTURES.get(Path(name).stem, 1)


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


def test_a_double_click_runs_once(visitor):
    visitor.write(ENDLESS.replace("99", "24"))
    visitor.page.evaluate("""() => {
        const post = Worker.prototype.postMessage;
        self.runs = 0;
        Worker.prototype.postMessage = function (it) {
            runs += it.name === "run";
            post.call(this, it);
        };
    }""")
    visitor.button("Run").dblclick()
    assert (visitor.result(), visitor.page.evaluate("runs")) == ("7\n7\n46368\n", 1)


@pytest.mark.usefixtures("in_one_browser")
def test_after_a_crash_it_is_ready_again_with_the_text_kept(visitor):
    visitor.page.evaluate("""() => {
        const post = Worker.prototype.postMessage, spoilt = new Set();
        Worker.prototype.postMessage = function (it) {  // each Python gets one fatal request
            const isFatal = ["run", "draw"].includes(it.name) && !spoilt.has(it.name);
            spoilt.add(it.name);
            post.call(this, isFatal ? { name: "no such call" } : it);
        };
    }""")
    visitor.run("6 * 7")
    expect(visitor.status).to_contain_text("crashed")
    assert visitor.run() == "42\n"
    visitor.editor.press_sequentially(" / 2")
    visitor.shows("6 × 7 ÷ 2")
    visitor.exceptions.clear()  # the editor's request failed


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("u:f_ := { n -> u:f_ 1 + p_rint! n }; u:f_ 1", "the page shows at most 10,000 lines"),
        ("u:f_ := { n -> 1 + u:f_ n }; u:f_ 1", "past the limit: about 200,000"),
        ("u:f_ := { n -> n = 0 ? 1 d_iv n; 1 + u:f_ n - 1 }; u:f_ 50000", "divide by zero"),
        ("u:f_ := { n -> 1 + u:f_ n }; 'u:f_ e_ach r_ange 1000", "past the limit: about 200,000"),
        ("r_ange 1 + 2 ^ 24", "past the limit of 2^24"),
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
    tags = visitor.output.locator(".content *").evaluate_all("all => all.map(each => each.tagName)")
    assert tags == ["PRE", "IMG", "PRE"]
    expect(visitor.output.get_by_role("img")).to_have_js_property("naturalWidth", 9)
    assert visitor.page.title() == "X_eTaL playground"


@pytest.mark.parametrize(
    ("call", "texts"),
    [
        ("p:l_ine! 10 40.0 c_at nan c_at 20.0", {"1", "4", "10", "40"}),
        ("p:l_ine! 1e-30 3e-30", {"3e-30"}),
        ('"a" "a" p:l_ines! (e_nclose 1 2) c_at e_nclose 2 1', {"a"}),
        (
            '"<b>&" "{value}" "{a|y}" "$x$" p:c_hart! e_nclose 1 2',
            {"<b>&", "{value}", "{a|y}", "$x$"},
        ),
        ("p:f_unction! 2 2 r_eshape 0.0 0.5 1 2", {"0.1", "0.5"}),
        ('(e_nclose "root") p:f_unctions! e_nclose 2 2 r_eshape 0.0 4 0 2', {"root"}),
        ('"T" "x" "y" p:f_unctionChart! e_nclose 2 2 r_eshape 0.0 4 0 2', {"T", "x", "y"}),
        ('"T" "x" "y" "cat" "dog" p:p_oints! (2 2 r_eshape 3 1 4 30, 1 2)', {"cat", "dog", "30"}),
        (
            '("r" "s", "c" "d") p:h_eat! 2 2 r_eshape 0.126 -1 7.25 c_at nan',
            {"r", "d", "0.13", "6"},
        ),
        ("2 p:h_istogram! 0 1 1 4", {"count", "3", "4"}),
        ('"few" "lots" p:b_ars! 1 8', {"few", "lots", "0", "8"}),
        ('"<one>" "two" p:i_mages! 2 2 2 r_eshape 0 1 1', {"<one>", "two"}),
    ],
    ids=lambda it: re.search(r"p:(\w+)", it)[1] if isinstance(it, str) else "",
)
def test_each_picture_of_plot_has_its_axes_and_labels_as_text(visitor, call, texts):
    assert visitor.run(PLOT + call) == ""
    [picture] = visitor.pictures()
    assert texts <= {it.text for it in picture.iterfind(".//{*}text")}
    expect(visitor.output.get_by_role("img")).not_to_have_js_property("naturalWidth", 0)


def test_a_heat_map_fills_its_axes_with_its_colours(visitor):
    visitor.run(PLOT + '("" "", "" "") p:h_eat! 2 40 r_eshape 40 r_eplicate 0 1')

    def colours():
        seen = Image.open(io.BytesIO(visitor.output.get_by_role("img").screenshot())).convert("RGB")
        return [seen.getpixel((0.4 * seen.width, down * seen.height)) for down in (0.25, 0.8)]

    visitor.wait_until(lambda: colours() == [(0xF7, 0xFB, 0xFF), (0x08, 0x30, 0x6B)])


def test_what_cannot_work_in_a_browser_says_so_before_the_run(visitor):
    visitor.write('"d:" u_se< "Data"\n1\nd:r_eadImage "data/wq.txt"')
    expect(visitor.marks.last).to_contain_text("eadImage")
    output = visitor.run()
    assert re.match(r"warning.*reading an image cannot work in a browser(?s:.*)\n1\nerror", output)
    assert "pip" not in output


def test_a_result_leads_to_its_line_even_after_edits(visitor):
    assert visitor.run("1\nx := 2\nx + 1") == "1\n3\n"
    visitor.editor.press("Control+Home")
    visitor.editor.press("Enter")
    visitor.button("Go to line 3").click()
    visitor.page.keyboard.press("7")
    visitor.shows("\n1\nx ← 2\n7")


def test_an_error_comes_into_view_and_another_run_keeps_the_place(visitor):
    visitor.choose("tour.xtl")
    tall = "_ := []S_HOW []G_RID 99 1 r_eshape 1 0\n"
    visitor.run(tall + "1 d_iv 0")
    expect(visitor.output.get_by_text("error[division-by-zero]")).to_be_in_viewport()
    visitor.output.evaluate("pane => pane.scrollTop = 700")
    assert visitor.run(tall + "1") == "1\n"
    expect(visitor.page.locator("#results")).to_have_attribute("style", "")
    assert visitor.output.evaluate("pane => pane.scrollTop") == 700
    visitor.button("Reset").click()
    expect(visitor.output).to_have_text("")


def contents(file):
    with suppress(FileNotFoundError):  # a browser renames what it has downloaded
        return file.read_bytes()


def test_a_chosen_file_is_read_and_what_is_written_is_offered(visitor, downloads, tmp_path):
    (tmp_path / "my pets.csv").write_bytes("name,kg\r\nMüsli,4\r\nRex,30\r\n".encode())
    visitor.page.locator("#chooser").set_input_files(tmp_path / "my pets.csv")
    expect(visitor.status).to_contain_text("Added my pets.csv")
    program = """"d:" u_se< "Data"; kg := "kg" d:c_olumn d:r_eadTable "my pets.csv"
        _ := (f_ormat '+ r_/ kg) []N_PUT "total.txt" """
    assert visitor.run(program) == ""
    link = visitor.page.locator("#written").get_by_role("link")
    expect(link).to_have_text("total.txt")
    link.click()
    visitor.wait_until(lambda: b"34.0" in map(contents, downloads.iterdir()))

    visitor.button("Remove my pets.csv").click()
    assert "drop it on the page" in visitor.run()


def test_a_dropped_library_is_imported_and_is_there_in_another_tab(visitor):
    visitor.write('"m1:" u_se< "Mine"; m1:t_wice 21')
    expect(visitor.marks.first).to_be_visible()
    visitor.editor.evaluate("""editor => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["l:t_wice := { 2 * _r }"], "Mine.xtl"));
        const drop = new DragEvent("drop", { bubbles: true, cancelable: true });
        editor.dispatchEvent(Object.defineProperty(drop, "dataTransfer", { value: dataTransfer }));
    }""")
    expect(visitor.marks).to_have_count(0)
    assert visitor.run() == "42\n"
    with visitor.page.context.new_page() as other:
        other.goto(visitor.address)
        expect(other.get_by_role("button", name="Mine.xtl", exact=True)).to_be_visible()


def test_the_site_has_the_licences_of_its_parts(site):
    licences = (site / "licenses.txt").read_text(encoding="utf-8")
    for name in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "Apache License", "OFL"):
        assert name in licences


def test_nothing_comes_from_anywhere_else(first_visit):
    address = first_visit.address
    assert f"{address}packages.zip" in first_visit.requests
    own = (address, "data:", "blob:")
    assert [url for url in first_visit.requests if not url.startswith(own)] == []
