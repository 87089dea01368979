"""The playground's Python, without a browser. `pytest --in-browser` tests the page."""

import json
import re
import shutil
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest

from xetal.frontends.cli.examples import example_files
from xetal.frontends.playground import building, editing, folder, manual, running, spelling
from xetal.language.syntax.drawing import decorate, tolerant_ascii

ROOT = Path(__file__).parents[3]


def cut(text, place):
    """What JavaScript's `slice` gives."""
    return text.encode("utf-16-le")[2 * place["from"] : 2 * place["to"]].decode("utf-16-le")


def edited(text, edits, key):
    units = bytearray(text.encode("utf-16-le"))
    for edit in reversed(edits):
        units[2 * edit["from"] : 2 * edit["to"]] = edit[key].encode("utf-16-le")
    return units.decode("utf-16-le")


@pytest.mark.parametrize("file", sorted(ROOT.glob("examples/*.xtl")), ids=lambda file: file.name)
def test_the_glyphs_give_the_decorated_spelling(file):
    text = '"🙂"; p:p_o u:u_ _r_ (f)_ x^-2\n' + tolerant_ascii(file.read_text(encoding="utf-8"))
    glyphs = spelling.draw(text)["glyphs"]
    assert edited(text, glyphs, "drawn") == decorate(text)
    assert all(glyph["from"] < glyph["to"] for glyph in glyphs)


def test_a_text_in_both_spellings_is_drawn_where_it_is_ascii():
    text = "x ← r̲ev 2 * 3"
    drawing = spelling.draw(text)
    assert edited(text, drawing["glyphs"], "drawn") == "x ← r̲ev 2 × 3"
    assert [cut(text, it) for it in drawing["colors"]] == ["r̲ev", "2", "*", "3"]


@pytest.mark.parametrize(
    ("before", "inserted", "after", "wanted"),
    [
        ('"🙂"; 1 ', "× x²", " ÷ 2", '"🙂"; 1 * x^2 ÷ 2'),
        ('"a ', "×", ' b"', '"a × b"'),
        ("", '"é', '"width × height"', '"é"width × height"'),
        ("", "\ufeffx ← 1\n", "", "x := 1\n"),
        ("", "a.xtl\n\n1x ← 1\n", "", "x := 1\n"),
        ("a.xtl\n", "1", " + 2", "a.xtl\n1 + 2"),
    ],
)
def test_only_what_was_inserted_is_converted(before, inserted, after, wanted):
    start, end = (len(it.encode("utf-16-le")) // 2 for it in (before, before + inserted))
    text = before + inserted + after
    assert edited(text, spelling.conversions(text, start, end), "insert") == wanted


def test_a_certain_shape_error_is_one_error():
    text = "u:f_ := { v -> v + 1 2 }\nu:f_ 1 2 3\nu:f_ 1 2 3 4\nu:f_ r_ange 5"
    [finding] = editing.findings(text, "a.xtl")
    assert (finding["source"], finding["severity"]) == ("shape-mismatch", "error")


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ('"hub:" u_se< "Hub"', ['"Hub"']),
        ('"g:" u_se< "GPT2"', ['"GPT2"']),
        ('"d:" u_se< "Data"; d:r_eadImage "a.png"', ["d:r_eadImage"]),
        ('"d:" u_se< "Data"; d:r_eadTable "a.xlsx"', ['"a.xlsx"']),
        ('"w:" u_se< "Weights"; 1.0 w:s_ave "a.safetensors"', ['"a.safetensors"']),
        ('"w:" u_se< "Weights"; 1.0 w:s_ave "a.npz"; []N_GET "a.json"; "Hub" # d:r_eadImage', []),
    ],
)
def test_what_cannot_work_in_a_browser_is_marked(text, marked):
    findings = editing.findings(text, str(ROOT / "examples/a.xtl"))
    assert [cut(text, it) for it in findings if it["source"] == "not-in-browser"] == marked


def test_places_are_counted_as_javascript_does():
    text = '"🙂🙂"; v := 0.5 1.5; v; nothing'
    assert [cut(text, it) for it in editing.findings(text, "a.xtl")] == ["nothing"]
    hover = editing.hover(text, "a.xtl", text.rindex("v") + 2)
    assert (cut(text, hover), hover["title"]) == ("v", "v : Float, shape 2")


class Page:
    """What a run sends: the content of each kind, the lines that it came from, and the files."""

    def __init__(self):
        self.shown, self.lines, self.files = defaultdict(str), defaultdict(str), {}

    def __getitem__(self, kind):
        return self.shown[kind]

    def show(self, kind, content, line):
        self.shown[kind] += content
        self.lines[line] += content

    def offer(self, name, content):
        self.files[name] = content


@pytest.fixture
def run(tmp_path, monkeypatch):
    examples = shutil.make_archive(tmp_path / "examples", "zip", ROOT, "data")
    monkeypatch.setattr(folder, "EXAMPLES", examples)

    def run(text):
        page = Page()
        assert running.run(text, "a.xtl", False, page) == (not page["error"])
        return page

    return run


def test_a_program_has_no_input(run):
    sent = run("[]R_EAD @")
    assert "the end of the input" in sent["error"]
    assert sent["error excerpt"].endswith("1 | []R_EAD @\n  | ^^^^^^^^^\n")


def test_output_comes_with_the_line_of_its_statement_and_an_error_with_its_own(run):
    lines = run('u:f_ := { 1 d_iv p_rint! _r }\n\nu:f_ 1\n[]S_HOW "<svg/>"\n_ := u:f_ 0').lines
    assert lines.pop(1).startswith("error[division-by-zero]")
    assert lines == {3: "1\n1\n", 4: "<svg/>", 5: "0\n"}


def test_added_files_are_found_and_what_changes_is_offered_even_after_an_error(run, monkeypatch):
    monkeypatch.setattr(folder, "added", {"mine.txt": b"abc", "same.txt": b"x"})
    sent = run('(r_ev []N_GET "mine.txt") []N_PUT "out/new.txt"; "" []N_PUT "mine.txt"; 1 d_iv 0')
    assert sent.files == {"mine.txt": b"", "out/new.txt": b"cba"}


def test_each_run_finds_the_data_as_it_came(run):
    assert run('"" []N_PUT "data/wq.txt"')["text"] == "0\n"
    assert run('t_ally n_umbers []N_GET "data/wq.txt"')["text"] == "16\n"


@pytest.mark.parametrize(
    ("program", "kind", "shown", "limit"),
    [
        ('10000 1 r_eshape "a"', "text", "a\n" * 10_000, None),
        ('10001 1 r_eshape "a"', "text", "a\n" * 10_000, "10,000 lines"),
        ('2000000 r_eshape "a"', "text", "a" * 1_000_000, "1,000,000 characters"),
        ('u:f_ := { u:f_ []S_HOW _r }; u:f_ "a"', "picture", "a" * 100, "100 pictures"),
        ('[]S_HOW 20000001 r_eshape "a"', "picture", "", "20,000,000 characters of pictures"),
    ],
    ids=["at the limit", "lines", "characters", "pictures", "a large picture"],
)
def test_output_is_shown_up_to_the_limits(run, program, kind, shown, limit):
    sent = run(program)
    assert sent[kind] == shown
    assert f"at most {limit}" in sent["error"] if limit else not sent["error"]


def printed_in(session):
    """What a session shows its code to print. Commands and errors are left out."""
    steps = re.findall(r"(?m)^>> (.*)\n(?:\.\..*\n)*((?:(?!>> ).*\n)*)", session)
    return "".join(out for code, out in steps if not (code[0] == ")" or out.startswith("error[")))


def test_each_part_of_the_lessons_runs_alone_and_the_tutorial_s_print_what_they_show(
    run, monkeypatch
):
    monkeypatch.setenv("XETAL_SEED", "1")
    lessons = manual.lessons(ROOT / "docs")
    parts = [(lesson["page"], part) for lesson in lessons for part in lesson["parts"]]
    assert {page for page, part in parts if part["program"]} == set(manual.PAGES)
    for page, part in parts:
        sent = run(part["program"])
        assert not sent["error"] or sent["error"].split("\n")[0] in part["session"], part["program"]
        if page == "tutorial.md" and "n_ormal!" not in part["program"]:
            assert sent["text"].split() == printed_in(part["session"]).split()


def test_a_reference_example_is_a_whole_program_unless_it_cannot_work_in_a_browser(run):
    parts = {(topic["group"], topic["name"]): topic["parts"][0] for topic in manual.reference()}
    for topic in [("Built-ins", "r_eshape"), ("NN", "s_oftmax"), ("Stats", "m_ean")]:
        assert run(parts[topic]["program"])["text"] == printed_in(parts[topic]["session"] + "\n")
    image = parts["Data", "r_eadImage"]
    assert (image["program"], "cannot work in a browser" in image["prose"]) == ("", True)


def test_the_menu_leaves_out_libraries_and_what_cannot_work_in_a_browser():
    names = [entry["name"] for entry in building.menu(example_files())]
    assert (names[0], "iris.xtl" in names) == ("attention.xtl", True)
    assert not {"GPT2.xtl", "chat.xtl", "similar.xtl"} & set(names)


def test_the_site_s_parts_have_exact_versions_and_a_wheel_has_its_lessons():
    source = ROOT / "xetal/frontends/playground"
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    pinned = re.findall(r"(?m)^(\w+)==", (source / "requirements.txt").read_text())
    needed = {re.match(r"\w+", each)[0] for each in project["project"]["dependencies"]}
    assert set(pinned) == needed - {"prompt_toolkit", "threadpoolctl"}  # for terminals and threads
    lock = json.loads((source / "web/package-lock.json").read_text())
    assert not any("resolved" in package for package in lock["packages"].values())  # no registry
    included = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    assert {f"docs/{page}" for page in manual.PAGES} <= set(included)


def test_without_npm_the_command_says_so(xetal, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    status, _, err = xetal("playground", "site")
    assert (status, "needs npm" in err, list(tmp_path.iterdir())) == (1, True, [])


def test_a_folder_of_other_files_is_left_alone(xetal, tmp_path):
    status, _, err = xetal("playground", "site", files={"site/index.html": "mine"})
    assert (status, "holds other files" in err) == (1, True)
    assert [file.read_text() for file in tmp_path.rglob("*.*")] == ["mine"]
