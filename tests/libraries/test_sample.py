"""Sample: choosing a token."""

import numpy as np
import pytest
from bundled import (
    assert_same,
    normal,
    softmax,
    total,
)


def test_sampling(array):
    scores, u = (2 * normal(2, 3, 8)).round(), np.linspace(0, 0.99, 6)
    p = softmax(scores / 0.7)
    assert_same(array("sm:g_reedy s", s=scores), scores.argmax(-1) + 1)
    assert_same(array("0.7 sm:p_robs s", s=scores), p)
    kept = np.apply_along_axis(lambda row: row * (row >= np.unique(row)[-3]), -1, p)
    assert_same(array("3 sm:t_op p", p=p), kept / total(kept)[..., None])
    drawn = 1 + (p.reshape(6, 8).cumsum(1) < u[:, None]).sum(1)
    assert_same(array("u sm:d_raw p", u=u, p=p), drawn)


EDGES = {
    "(1 r_eshape 0.0) sm:d_raw 0.0 1.0": "2",
    "(1 r_eshape 1.0) sm:d_raw 10 r_eshape 0.1": "10",
    "1.0 sm:d_raw (10 r_eshape 0.1) c_at 0 0": "10",
    "0.2 0.3 sm:d_raw 2 2 r_eshape 1 3": "1 2",
    "s_hape 0.5 sm:d_raw 0.5 0.5": "1",
}


@pytest.mark.parametrize("code", EDGES)
def test_edge(run, code):
    assert run(code) == [EDGES[code]]


ERRORS = {
    "0.5 sm:d_raw 0 0": "domain",
    "1.5 sm:d_raw 0.5 0.5": "domain",
    "-1 sm:p_robs 1 2": "domain",
    "0 sm:t_op 0.5 0.5": "domain",
    "1 sm:t_op -1 2": "domain",
    "0.5 0.5 sm:d_raw 0.5 0.5": "shape-mismatch",
}


@pytest.mark.parametrize("code", ERRORS)
def test_error(refusal, code):
    assert refusal(code)[0] == ERRORS[code]
