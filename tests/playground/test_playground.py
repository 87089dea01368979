"""The playground's Python, without a browser. `pytest --in-browser` tests the page."""

import shutil
from pathlib import Path

import pytest

from xetal.playground import editing, running
from xetal.syntax.drawing import decorate, tolerant_ascii

ROOT = Path(__file__).parents[2]


def cut(text, place):
    """What JavaScript's `slice` gives."""
    return text.encode("utf-16-le")[2 * place["from"] : 2 * place["to"]].decode("utf-16-le")


@pytest.mark.parametrize("file", sorted(ROOT.glob("examples/*.xtl")), ids=lambda file: file.name)
def test_the_glyphs_give_the_decorated_spelling(file):
    typed = '"🙂"\n' + file.read_text(encoding="utf-8")
    drawing = editing.draw(typed)
    assert drawing["text"] == tolerant_ascii(typed)
    shown = bytearray(drawing["text"].encode("utf-16-le"))
    for glyph in reversed(drawing["glyphs"]):
        shown[2 * glyph["from"] : 2 * glyph["to"]] = glyph["drawn"].encode("utf-16-le")
    assert shown.decode("utf-16-le") == decorate(drawing["text"])


@pytest.mark.parametrize("pasted", ["\ufeffx ← 1\n", "a.xtl\n\n1x ← 1\n"])
def test_a_pasted_file_or_listing_becomes_its_program(pasted):
    assert editing.draw(pasted)["text"] == "x := 1\n"


def test_places_are_counted_as_javascript_does():
    text = '"🙂🙂"; v := 0.5 1.5; v; nothing'
    assert [cut(text, it) for it in editing.findings(text, "a.xtl")] == ["nothing"]
    hover = editing.hover(text, "a.xtl", text.rindex("v") + 2)
    assert (cut(text, hover), hover["title"]) == ("v", "v : Float, shape 2")


@pytest.fixture
def run(tmp_path, monkeypatch):
    examples = shutil.make_archive(tmp_path / "examples", "zip", ROOT, "data")
    monkeypatch.setattr(running, "EXAMPLES", examples)

    def run(text):
        sent = {"text": "", "picture": "", "error": "", "message": ""}

        def send(kind, content):
            sent[kind] += content

        assert running.run(text, "a.xtl", False, send) == ("error[" not in sent["message"])
        return sent

    return run


def test_a_program_has_no_input(run):
    sent = run("[]R_EAD @")
    assert "the end of the input" in sent["message"]
    assert sent["error"].endswith("1 | []R_EAD @\n  | ^^^^^^^^^\n")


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
    assert f"at most {limit}" in sent["message"] if limit else not sent["message"]


def test_without_npm_the_command_says_so(xetal, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    status, _, err = xetal("playground", "site")
    assert (status, "needs npm" in err, list(tmp_path.iterdir())) == (1, True, [])


def test_a_folder_of_other_files_is_left_alone(xetal, tmp_path):
    status, _, err = xetal("playground", "site", files={"site/index.html": "mine"})
    assert (status, "holds other files" in err) == (1, True)
    assert [file.read_text() for file in tmp_path.rglob("*.*")] == ["mine"]
