"""The layers' values and gradients, against what pytorch_figures.py got from PyTorch 2.13."""

import json
from pathlib import Path

import numpy as np
import pytest
from bundled import program
from numpy.testing import assert_allclose

from xetal import Session

CASES = json.loads(Path(__file__).with_name("pytorch.json").read_text())
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["code"])


def evaluate(case, *lines):
    session = Session()
    for name, array in case["arrays"].items():
        session[name] = np.array(array)
    return session.eval(program(lines))


def gradient(case):
    point = f"({', '.join(case['arrays'])}, unused)"
    weighed = f"y := r_avel {case['code']}; '+ r_/ y * c_os f_loat r_ange t_ally y"
    return f"'{{ {point} -> {weighed} }} ad:g_rad {point.replace('unused', '0.0')}"


def assert_near(found, expected):
    assert_allclose(found, np.array(expected), rtol=1e-12, atol=1e-13, strict=True)


@each_case
def test_value(case):
    assert_near(evaluate(case, case["code"]), case["value"])


@each_case
def test_gradients(case):
    *found, _ = evaluate(case, gradient(case))
    for part, expected in zip(found, case["gradients"], strict=True):
        assert_near(part, expected)


@each_case
def test_a_layer_written_for_one_example_runs_as_a_batch(case, eager):
    name, array = next(iter(case["arrays"].items()))
    copies = f"(r_ange 3) 'r_ight t_able {name}"
    found = evaluate(case, f"{np.ndim(array)} '{{ {name} -> {case['code']} }} r_ank {copies}")
    assert_near(found, 3 * [case["value"]])


@each_case
def test_lint_knows_the_shape_of_the_result(case, xetal):
    shapes = {name: " ".join(map(str, np.shape(it))) for name, it in case["arrays"].items()}
    lines = [f"{name} := {shape} r_eshape 0.5" for name, shape in shapes.items()]
    source = program([*lines, f"(r_avel {case['code']}) + 99 r_eshape 0.5"])
    _, out, err = xetal("lint", "a.xtl", files={"a.xtl": source})
    assert f"shape {np.size(case['value'])} on the left and shape 99" in out + err
