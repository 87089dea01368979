"""examples/char-gpt.xtl learns, keeps its state, and goes on from it."""

import re
from pathlib import Path

import numpy as np

PROGRAM = Path(__file__).parents[2] / "examples" / "char-gpt.xtl"
TEXT = "the cat sat on the mat. " * 20


def train(xetal, *words):
    return xetal("--seed", 1, PROGRAM, "--", "cat.txt", *words, files={"cat.txt": TEXT})


def test_it_learns_a_text_and_goes_on_from_its_checkpoint(xetal):
    status, out, _ = train(xetal, 60, 1)
    reports = re.findall(r"step (\d+): loss [\d.]+, validation ([\d.]+)", out)
    assert (status, [step for step, _ in reports]) == (0, ["50", "60"])
    assert float(reports[-1][1]) < 0.8  # guessing by the characters' frequencies gives 2.04
    sample = out.splitlines()[-1]
    assert (len(sample), set(sample) <= set(TEXT)) == (332, True)
    assert "validation" in Path("char-gpt-1.svg").read_text(encoding="utf-8")

    [(step, loss)] = re.findall(r"step (\d+): loss ([\d.]+)", train(xetal, 1, 1).out)
    assert (step, float(loss) < 0.8) == ("61", True)

    assert train(xetal, 1, 2).err.startswith("error[bad-data]: cat.txt.npz differs")
    with np.load("cat.txt.npz") as kept:
        assert kept["4"] == 61
