import re

import numpy as np
import pytest
from bundled import literal, program


@pytest.fixture
def run(xetal):
    """The lines that some lines of code print."""

    def run(*lines):
        status, out, err = xetal("main.xtl", files={"main.xtl": program(lines)})
        assert (status, err) == (0, "")
        return out.split("\n")[:-1]

    return run


@pytest.fixture
def array(run):
    """The value of an expression whose variables are the keyword arguments."""

    def array(code, **variables):
        bindings = [f"{name} := {literal(value)}" for name, value in variables.items()]
        shape, items = run(*bindings, f"result := {code}", "s_hape result", "r_avel result")
        return np.array(items.split(), float).reshape([int(extent) for extent in shape.split()])

    return array


@pytest.fixture
def refusal(xetal):
    """The code of the error that a line of code ends in, and the whole report."""

    def refusal(line):
        status, _, err = xetal("main.xtl", files={"main.xtl": program([line])})
        assert status == 1
        return re.match(r"error\[(.*?)\]", err)[1], err

    return refusal
