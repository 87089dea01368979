"""Inputs at the very edge of what a faster method may take. Only results are looked at."""

import math

import numpy as np
import pytest
from running import printed

import xetal

MAX, MIN = 2**63 - 1, -(2**63)


def ways_to_run(body, harmless, argument):
    """A function of x called once, after many harmless calls, by itself, and on a whole array."""
    f = f"u:f_ := {{ x -> {body} }}\n"
    return [
        f"{{ x -> {body} }} {argument}",
        f + f"_ := 3000 '{{ _r l_eft u:f_ {harmless} }} p_ower 0; u:f_ {argument}",
        f"u:g_o := {{ n x -> r := {body}; n = 0 ? r; n = 1 ? 0 u:g_o {argument}; (n - 1) u:g_o x }}"
        f"\n3000 u:g_o {harmless}",
        f + f"f_irst r_ev 'u:f_ e_ach (99 r_eshape {harmless}) c_at {argument}",
        f + f"f_irst r_ev u:f_ (70000 r_eshape {harmless}) c_at {argument}",
    ]


@pytest.mark.parametrize(
    ("body", "argument", "expected"),
    [
        ("x + 1", MAX, "integer-overflow"),
        ("x + 1", MAX - 1, MAX),
        ("x - 1", MIN, "integer-overflow"),
        ("x - 1", MIN + 1, MIN),
        ("0 - x", MIN, "integer-overflow"),
        ("x * 2", 2**62, "integer-overflow"),
        ("x * 2", -(2**62), MIN),
        ("(x + 1) - 1", MAX, "integer-overflow"),
        ("n_eg x", MIN, "integer-overflow"),
        ("x d_iv -1", MIN, "integer-overflow"),
    ],
)
def test_ints_overflow_exactly_past_64_bits(body, argument, expected):
    for source in ways_to_run(body, 1, argument):
        assert printed(source) == str(expected), source


@pytest.mark.parametrize("name", ["m_ax", "m_in"])
@pytest.mark.parametrize(
    ("body", "argument", "expected"),
    [
        ("0.0 {} x", "-0.0", "0.0"),
        ("x {} 0.0", "-0.0", "-0.0"),
        ("x {} 1.0", '(f_irst n_umbers "nan")', "1.0"),
        ("1.0 {} x", '(f_irst n_umbers "nan")', "NaN"),
    ],
)
def test_a_tie_goes_to_the_left_and_a_nan_to_the_right(name, body, argument, expected):
    for source in ways_to_run(body.format(name), 1.0, argument):
        assert printed(source) == expected, source


@pytest.mark.parametrize("count", [2, 30, 3000])
@pytest.mark.parametrize(
    "body", ["n = 1 ? BIG; 1", "n != 1 ? 1; BIG", "n = 1 ? 1; BIG", "n != 1 ? BIG; 1"]
)
def test_either_branch_of_a_guard_can_give_a_large_int(body, count):
    guarded = f"u:g_ := {{ n -> {body.replace('BIG', str(2**62))} }}"
    assert printed(f"{guarded}; '{{ 4 * u:g_ _r }} e_ach r_ange {count}") == "integer-overflow"


@pytest.mark.parametrize("count", [2, 30, 300])
def test_a_row_selected_for_each_item_is_not_a_scalar(count):
    source = f"M := {count} {count} r_eshape 1; '{{ _r s_elect M }} e_ach r_ange {count}"
    assert printed(source) == "not-a-scalar"


@pytest.mark.parametrize("count", [2, 300, 300_000])
@pytest.mark.parametrize("gap", [21.0, 100.0, 690.0])
def test_softmax_keeps_every_weight_that_a_float_can_hold(count, gap):
    weights = xetal.eval(f'"nn:" u_se< "NN"; nn:s_oftmax {count} r_eshape 0.0 -{gap}')
    expected = np.array([1, math.exp(-gap)]) / (1 + math.exp(-gap)) / (count // 2)
    np.testing.assert_allclose(weights[-2:], expected, 1e-9)
