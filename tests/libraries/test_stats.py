"""Stats: means and spreads."""

import math

import numpy as np
import pytest
from bundled import (
    assert_same,
    normal,
    total,
)


def test_stats(array):
    v = normal(9)
    variance = total((v - total(v) / 9) * (v - total(v) / 9)) / 9
    found = array("(s:m_ean v) c_at (s:v_ariance v) c_at (s:s_d v) c_at s:r_ange v", v=v)
    assert_same(found, [total(v) / 9, variance, math.pow(variance, 0.5), np.ptp(v)])


def test_spreads_at_the_ends_of_the_range(run):
    assert run(
        "s:v_ariance 3 r_eshape 0.1",
        "s:v_ariance 1700000000000000000 + 0 2",
        "(1e-200 1e200) = s:s_d 2 2 r_eshape -1e-200 -1e200 1e-200 1e200",
        's:r_ange n_umbers "1 nan 3"',
    ) == ["0.0", "1.0", "1 1", "NaN"]


ERRORS = {
    "s:v_ariance r_ange 0": "division-by-zero",
    "s:m_ean r_ange 0": "division-by-zero",
}


@pytest.mark.parametrize("code", ERRORS)
def test_error(refusal, code):
    assert refusal(code)[0] == ERRORS[code]
