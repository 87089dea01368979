"""Format: numbers as text, and tables."""

import math

import numpy as np
import pytest
from bundled import (
    literal,
    normal,
    strand,
)


@pytest.mark.parametrize("decimals", [0, 1, 2, 5])
def test_number_formats(run, decimals):
    def written(x, comma=""):
        scaled = math.floor(0.5 + abs(x) * 10.0**decimals)
        whole, part = divmod(scaled, 10**decimals)
        sign = "-" if x < 0 and scaled else ""
        return f"{sign}{whole:{comma}}" + (f".{part:0{decimals}}" if decimals else "")

    sizes = 10.0 ** np.arange(-12, 4) / 10**decimals * 1000
    numbers = [*(normal(3, 16) * sizes).ravel().tolist(), 0.0, -0.0, 0.5, -2.5, 999.999999, 1e3]
    names = ("f_ixed", "a_mount", "p_ercent")
    found = run(*(f'" " t:j_oin {decimals} f:{name} {literal(numbers)}' for name in names))
    assert [line.split() for line in found] == [
        [written(x) for x in numbers],
        [written(x, ",") for x in numbers],
        [written(100 * x) + "%" for x in numbers],
    ]


def test_table_aligns_only_full_columns_of_numbers_on_the_right(run):
    cells = ["né", "share", "gap", "", "x", "-1,000.5%", "", "", "yyy", "2", "1", ""]
    assert run(f"f:t_able 3 4 r_eshape {strand(cells)}") == [
        "né       share  gap  ",
        "---  ---------  ---  ",
        "x    -1,000.5%       ",
        "yyy          2  1    ",
    ]


EDGES = {
    "s_hape 2 f:f_ixed 7": "1",
    "s_hape 2 f:p_ercent r_ange 0": "0",
    "s_hape f:c_olumn 2 f:f_ixed r_ange 0": "0 0",
    '" " t:j_oin f:t_housands 2 2 r_eshape 1 -1000 100000 0': "1 -1,000 100,000 0",
    '" " t:j_oin 20 f:f_ixed 0.001': "0.00100000000000000002",
    '" " t:j_oin 10 f:f_ixed 123456789.125': "123456789.1250000000",
    '" " t:j_oin f:t_housands 9007199254740993': "9,007,199,254,740,993",
    '" " t:j_oin 0 f:p_ercent 9007199254740993': "900719925474099300%",
    '" " t:j_oin 0 f:f_ixed 0.49999999999999994 4503599627370497.0': "0 4503599627370497",
    '" " t:j_oin 1 f:f_ixed 0.35 -1234567890123.25': "0.4 -1234567890123.3",
    "t_ally d_isclose f_irst 5000 f:f_ixed 0.1": "5002",
    'r_avel f:t_able 1 2 r_eshape "a" "bc"': "a  bc-  --",
    '" " t:j_oin 1 f:f_ixed n_umbers "NaN inf -inf -1e20"': (
        "NaN inf -inf -100000000000000000000.0"
    ),
    '" " t:j_oin f:t_housands 1e19 2.5': "10,000,000,000,000,000,000 3",
    '" " t:j_oin 20 f:f_ixed 0.5 -0.0': "0.50000000000000000000 0.00000000000000000000",
    "t_ally d_isclose f_irst 400 f:f_ixed 1e308": "710",
}


@pytest.mark.parametrize("code", EDGES)
def test_edge(run, code):
    assert run(code) == [EDGES[code]]


ERRORS = {
    "-1 f:f_ixed 5": "domain",
    "1000000000 f:f_ixed 1": "too-large",
}


@pytest.mark.parametrize("code", ERRORS)
def test_error(refusal, code):
    assert refusal(code)[0] == ERRORS[code]
