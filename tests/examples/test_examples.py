"""The programs in examples/ against their bytes in golden/. `pytest --record` writes those anew."""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
GOLDEN = Path(__file__).with_name("golden")
TESTED_APART = {"char-gpt", "chat", "similar"}  # they take arguments, and two of them download
PROGRAMS = [it for it in sorted(EXAMPLES.glob("*.xtl")) if it.stem not in TESTED_APART]


def texts_in(picture):
    return [it.text for it in ElementTree.parse(picture).iterfind(".//{*}text")]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.name)
def test_output_is_golden(program, tmp_path, request):
    command = [sys.executable, "-m", "xetal", "--seed", "1", program]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    made = {f"{program.stem}.txt": done.stdout}
    for picture in tmp_path.glob("*.svg"):
        if b'id="figure_1"' in picture.read_bytes():  # matplotlib's bytes change with its version
            words = [text + "\n" for text in texts_in(picture) if text[0].isalpha()]
            made[f"{picture.stem}.txt"] = "".join(words).encode()
        else:
            made[picture.name] = picture.read_bytes()
    for name, content in made.items():
        if request.config.getoption("--record"):
            (GOLDEN / name).write_bytes(content)
        assert content == (GOLDEN / name).read_bytes()


def test_digits_reaches_97_percent_and_draws_each_mistake():
    right = float(re.search(r"([\d.]+)% of 360", (GOLDEN / "digits.txt").read_text("utf-8"))[1])
    captions = (GOLDEN / "digits-1.txt").read_text("utf-8").splitlines()
    assert right >= 97 and len(captions) == round(360 * (1 - right / 100))


def test_a_training_example_runs_without_the_plot_extra(xetal, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, out, _ = xetal("--seed", "1", EXAMPLES / "train-attention.xtl")
    assert (status, out.encode()) == (0, (GOLDEN / "train-attention.txt").read_bytes())
    assert list(Path().iterdir()) == []


def test_the_manual_s_heat_map_is_the_example_s(xetal, request):
    xetal(EXAMPLES / "weights.xtl")
    drawn, kept = Path("weights-1.svg"), ROOT / "docs/attention.svg"
    if request.config.getoption("--record"):
        kept.write_bytes(drawn.read_bytes())
    words_and_weights = 11 + 11 + 11 * 11  # the colour bar's ticks follow them
    assert texts_in(kept)[:words_and_weights] == texts_in(drawn)[:words_and_weights]
    assert texts_in(drawn).count("0.87") == 1


def test_attention_agrees_with_numpy(xetal):
    program = (EXAMPLES / "attention.xtl").read_text(encoding="utf-8")
    data = {f"data/{file.name}": file.read_bytes() for file in (ROOT / "data").glob("*.txt")}
    shown = "\nr_avel A\nr_avel X u:a_ttend causal\nr_avel B\n"
    out = xetal("main.xtl", files={"main.xtl": program + shown, **data}).out
    found = [np.array(line.split(), float).reshape(11, 11) for line in out.splitlines()[-3:]]

    features, wq, wk = (np.loadtxt(ROOT / f"data/{name}.txt") for name in ("features", "wq", "wk"))

    def attend(last_word, mask):
        x = features[np.array([1, 3, 12, 15, 13, 1, 7, 20, 11, 14, last_word]) - 1]
        weights = np.exp((x @ wq) @ (x @ wk).T / np.sqrt(2)) * mask
        return weights / weights.sum(axis=1, keepdims=True)

    expected = [attend(16, 1), attend(16, np.tri(11)), attend(18, 1)]
    np.testing.assert_allclose(found, expected, rtol=1e-13)
    it, last, animal, street = 8, 10, 1, 6
    assert found[0][[it, last]].argmax(axis=1).tolist() == [animal, animal]
    assert found[2][last].argmax() == street


def test_a_listing_runs_as_the_program_it_shows(xetal):
    lines = (EXAMPLES / "attention.xtl").read_text(encoding="utf-8").splitlines()
    listing = "attention.xtl\n\n" + "\n".join(f"{n}{line}" for n, line in enumerate(lines, 1))
    xetal("examples", ".")
    out = xetal("listing.txt", files={"listing.txt": listing}).out
    assert out.encode() == (GOLDEN / "attention.txt").read_bytes()


def test_copying_the_examples_overwrites_nothing(xetal, tmp_path):
    status, _, err = xetal("examples", "demo", files={"demo/data/wq.txt": "mine"})
    assert (status, "already exists" in err) == (1, True)
    assert [file.read_text() for file in tmp_path.rglob("*.*")] == ["mine"]
