"""Attention, Norm and Conv. Small arrays agree with their formulas to the last bit."""

import numpy as np
import pytest
from bundled import (
    assert_same,
    dot,
    normal,
    power,
    softmax,
    total,
)


def test_attention(array):
    x, (q, k), v = normal(5, 4), normal(2, 4, 3), normal(4, 2)
    scores = dot(dot(x, q), dot(x, k).T) / 3**0.5
    assert_same(array("(q, k) at:s_cores x", x=x, q=q, k=k), scores)
    for code, mask in (("at:c_ausal 5", np.tri(5)), ("at:a_ll 5", 1), ("1.0", 1)):
        expected = dot(softmax(scores - 1e9 * (1 - mask)), dot(x, v))
        assert_same(array(f"(q, k, v) at:h_ead (x, {code})", x=x, q=q, k=k, v=v), expected)


def test_norm(array):
    def rescaled(m):
        return m / power(1e-5 + total(m * m) / 7, 0.5)[:, None]

    m, g, b = normal(4, 7), normal(7), normal(7)[::-1]
    standard = rescaled(m - total(m)[:, None] / 7)
    assert_same(array("nm:s_tandard m", m=m), standard)
    assert_same(array("(g, b) nm:l_ayer m", m=m, g=g, b=b), g * standard + b)
    assert_same(array("g nm:r_ms m", m=m, g=g), g * rescaled(m))


def test_convolution_and_its_gradients(array):
    x, k, b, d = normal(2, 5, 4), normal(3, 9), normal(3), normal(2, 3, 3, 2)
    patches = np.lib.stride_tricks.sliding_window_view(x, (3, 3), (1, 2)).reshape(-1, 9).T
    assert_same(array("cv:w_indows x", x=x), patches)
    maps = (dot(k, patches) + b[:, None]).reshape(3, 2, 3, 2).swapaxes(0, 1)
    assert_same(array("(k, b) cv:c_onv x", x=x, k=k, b=b), maps)
    e = d.swapaxes(0, 1).reshape(3, -1)
    for part, expected in (("dk", dot(e, patches.T)), ("db", total(e))):
        assert_same(array(f"{{ (dk, db) -> {part} }} v cv:g_rads d", v=patches, d=d), expected)


def test_pooling_and_its_gradient(array):
    maps, d = normal(2, 3, 4, 6).round(), normal(2, 3, 2, 3)
    pooled, spread = np.zeros_like(d), np.zeros_like(maps)
    for n, f, i, j in np.ndindex(d.shape):
        place = np.s_[n, f, 2 * i : 2 * i + 2, 2 * j : 2 * j + 2]
        pooled[n, f, i, j] = maps[place].max()
        spread[place] = d[n, f, i, j] * np.eye(4)[maps[place].argmax()].reshape(2, 2)
    assert_same(array("cv:p_ool a", a=maps), pooled)
    found = array("a cv:u_npool d", a=maps, d=d)
    assert_same(found, spread)
    assert (np.signbit(found) == np.signbit(spread)).all()


EDGES = {
    "r_avel f_loor 0.5 + nm:s_tandard 1 2 2 r_eshape 1.0 3 10 50": "-1 1 -1 1",
    "nm:s_tandard 3 r_eshape 1e15 + 0.3": "0.0 0.0 0.0",
    "0 1 at:w_eights 1e12 0": "0.0 1.0",
    "0 0 at:w_eights 1 2": "0.0 0.0",
    '2 cv:m_axPool 2 2 r_eshape n_umbers "1 nan 3 4"': "NaN",
    'r_avel cv:p_ool 1 1 2 2 r_eshape n_umbers "1 nan 3 4"': "NaN",
    "s_hape (2 1 1 1 r_eshape 1, 0, 1, 0) cv:l_ayer 0 1 4 4 r_eshape 1": "0 2 4 4",
    "s_hape 2 cv:m_axPool 0 4 4 r_eshape 1.0": "0 2 2",
    "2 nm:r_ms 1 2 r_eshape 0": "0.0 0.0",
}


@pytest.mark.parametrize("code", EDGES)
def test_edge(run, code):
    assert run(code) == [EDGES[code]]


ERRORS = {
    "nm:s_tandard 1": "shape-mismatch",
    "1 nm:r_ms 1e200 1": "domain",
    "(1.0 2, 0.0) nm:l_ayer 2 3 r_eshape 1.0 3 10 50 2 7": "shape-mismatch",
    "(1, 1 2) nm:l_ayer 2 3 r_eshape 1.0": "shape-mismatch",
    "1 2 nm:r_ms 2 4 r_eshape 1.0": "shape-mismatch",
    "0 -1e9 at:w_eights 1 2": "domain",
    "(at:a_ll 2, at:a_ll 2) at:s_cores 2 2 2 r_eshape 1": "shape-mismatch",
    "X := at:a_ll 4; (3, 1.0) at:a_ttend (X, X, X)": "shape-mismatch",
    "X := at:a_ll 4; (0, 1.0) at:a_ttend (X, X, X)": "domain",
    "X := at:a_ll 4; (2, at:a_ll 3) at:a_ttend (X, X, X)": "shape-mismatch",
    "X := at:a_ll 4; (4, 1.0) at:a_ttend (X, 3 t_ake_2 X, 3 t_ake_2 X)": "shape-mismatch",
    "X := at:a_ll 4; (2, 1.0) at:a_ttend (X, X, 3 t_ake X)": "shape-mismatch",
    "(1 2 1 1 r_eshape 1, 0, 1, 0) cv:l_ayer 3 4 4 r_eshape 1": "shape-mismatch",
    "(1 1 5 5 r_eshape 1, 0, 1, 0) cv:l_ayer 1 4 4 r_eshape 1": "shape-mismatch",
    "(4 1 1 1 r_eshape 1, 1 2, 1, 0) cv:l_ayer 1 4 4 r_eshape 1": "shape-mismatch",
    "(1 1 1 1 r_eshape 1, 0, 0, 0) cv:l_ayer 1 4 4 r_eshape 1": "domain",
    "(1 1 1 1 r_eshape 1, 0, 1, 100000) cv:l_ayer 1 4 4 r_eshape 1": "too-large",
    "0 cv:m_axPool 2 2 r_eshape 1": "domain",
    "2 cv:m_eanPool 1 2 3 4": "shape-mismatch",
    "(at:a_ll 2) at:w_eights 3 3 r_eshape 1": "shape-mismatch",
    "(at:a_ll 2, at:a_ll 2) at:s_cores at:a_ll 3": "shape-mismatch",
    "cv:w_indows 4 4 r_eshape 1": "shape-mismatch",
    "cv:p_ool 1 1 3 4 r_eshape 1": "shape-mismatch",
    "(2 9 r_eshape 1, 1 2 3) cv:c_onv 1 3 3 r_eshape 1": "shape-mismatch",
    "(1 1 2 4 r_eshape 1) cv:u_npool 1 1 2 1 r_eshape 1": "shape-mismatch",
}


@pytest.mark.parametrize("code", ERRORS)
def test_error(refusal, code):
    assert refusal(code)[0] == ERRORS[code]
