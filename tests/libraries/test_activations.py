"""Activations. Small arrays have the last digits of the textbook's formulas."""

import math

import numpy as np
import pytest
from bundled import (
    assert_same,
    dot,
    erf,
    exp,
    log,
    normal,
    tanh,
)

ACTIVATIONS = "r_elu s_elu t_anh s_ilu g_elu g_eluErf m_ish h_ardSigmoid h_ardSwish".split()
WITH_SETTING = "l_eaky p_relu e_lu s_wish".split()


def derivative(name):
    return "d_" + name.replace("_", "")


def activation_formulas(x, a):
    def sigmoid(x):
        return 1 / (1 + exp(-x))

    def elu(a):
        return above + a * (exp(below) - 1)

    def d_elu(a):
        return (x > 0) + a * ((x <= 0) * exp(below))

    above, below = np.maximum(x, 0), np.minimum(x, 0)
    scale, alpha, c = 1.0507009873554805, 1.6732632423543772, 0.7978845608028654
    softplus = above + log(1 + exp(-abs(x)))
    s, sa, hard = sigmoid(x), sigmoid(a * x), np.clip(x + 3, 0, 6) / 6
    g, m = tanh(c * (x + 0.044715 * (x * (x * x)))), tanh(softplus)
    e, inside = 1 + erf(x / math.sqrt(2)), abs(x) < 3
    return {
        "r_elu": (above, x > 0),
        "l_eaky": (above + a * below, 1 + (a - 1) * (x <= 0)),
        "p_relu": (above + a * below, 1 + (a - 1) * (x <= 0)),
        "e_lu": (elu(a), d_elu(a)),
        "s_elu": (scale * elu(alpha), scale * d_elu(alpha)),
        "s_igmoid": (s, s * (1 - s)),
        "t_anh": (tanh(x), 1 - tanh(x) * tanh(x)),
        "s_oftplus": (softplus, s),
        "s_ilu": (x * s, s * (1 + x * (1 - s))),
        "s_wish": (x * sa, sa + a * (x * (sa * (1 - sa)))),
        "g_elu": (
            0.5 * (x * (1 + g)),
            0.5 * (1 + g) + 0.5 * (x * ((1 - g * g) * (c * (1 + 0.134145 * (x * x))))),
        ),
        "g_eluErf": (0.5 * (x * e), 0.5 * e + x * (0.3989422804014327 * exp(-(x * (x / 2))))),
        "m_ish": (x * m, m + x * ((1 - m * m) * s)),
        "h_ardSigmoid": (hard, inside / 6),
        "h_ardSwish": (x * hard, (x >= 3) + inside * ((2 * x + 3) / 6)),
    }


@pytest.mark.parametrize("name", [*ACTIVATIONS, *WITH_SETTING, "s_igmoid", "s_oftplus"])
def test_activation_and_its_derivative(array, name):
    x = np.vstack([3 * normal(20, 3), [-3, 0, 3]])
    value, slope = activation_formulas(x, 0.3)[name]
    setting = "0.3" if name in WITH_SETTING else ""
    for export, expected in ((name, value), (derivative(name), slope)):
        found = array(f"{setting} act:{export} x", x=x)
        assert_same(found[abs(x) < 2], expected[abs(x) < 2])  # further out, the formulas cancel
        np.testing.assert_allclose(found, expected, atol=1e-13)
    rise = activation_formulas(x + 1e-7, 0.3)[name][0] - value
    np.testing.assert_allclose(rise[:-1] / 1e-7, slope[:-1], atol=1e-5)


@pytest.mark.parametrize(
    ("name", "gate"),
    [("g_lu", "s_igmoid"), ("r_eglu", "r_elu"), ("g_eglu", "g_elu"), ("s_wiglu", "s_ilu")],
)
def test_gated_layer(array, name, gate):
    x, (w, v) = normal(3, 4), normal(2, 4, 5)
    expected = activation_formulas(dot(x, w), 0)[gate][0] * dot(x, v)
    found = array(f"(w, v) act:{name} x", x=x, w=w, v=v)
    np.testing.assert_allclose(found, expected, atol=1e-13)


EDGES = {
    "act:s_igmoid 0 * r_ange 2": "0.5 0.5",
    "0.5 act:p_relu -2": "-1.0",
    "1e-20 = 1e-20 act:d_leaky -2": "1",
    "act:h_ardSwish -3": "-0.0",
}


@pytest.mark.parametrize("code", EDGES)
def test_edge(run, code):
    assert run(code) == [EDGES[code]]


ERRORS = {
    "1 2 act:p_relu 2 3 r_eshape 1": "shape-mismatch",
    "1 2 act:d_prelu 1 2 3 4": "shape-mismatch",
    "act:t_anh r_ange 3": "type-mismatch",
    "1 2 act:l_eaky 2 2 r_eshape 1": "shape-mismatch",
}


@pytest.mark.parametrize("code", ERRORS)
def test_error(refusal, code):
    assert refusal(code)[0] == ERRORS[code]
