"""Check: small tests."""

import pytest

EDGES = {
    '(f_irst n_umbers "inf") k:n_ear 1': "FAIL: expected inf, got 1.0",
    "1 k:n_ear 1 1": "FAIL: expected 1, got 1 1",
    "1e20 0 k:n_ear 1.000000000000001e20 1e-12": "ok",
    "0.0 k:n_ear 0.001": "FAIL: expected 0.0, got 0.001",
    "k:t_rue (r_ange 0) > 0": "ok",
    "k:t_rue (2 2 r_eshape 1 0) > 0": "FAIL: expected true, got 1 0;1 0",
    '"" k:i_s 60 r_eshape "x"': "FAIL: expected , got " + "x" * 60,
    '"" k:i_s 61 r_eshape "x"': "FAIL: expected , got " + "x" * 48 + " ... (shape 61)",
    '"name" k:t_est ""': "FAIL: name: ",
    '(k:c_ount "") c_at (k:f_ailures "") c_at k:f_ailures "F\\nok F\\nF"': "1 0 2",
    "0 k:w_ithin (1 2, 1.0 2.0)": "ok",
    '0 k:w_ithin (n_umbers "inf", n_umbers "inf")': "ok",
    '9 k:w_ithin (1 2, n_umbers "NaN 2")': (
        "FAIL: expected 1 2, got NaN 2.0: off by NaN, more than 9"
    ),
    "9 k:w_ithin (1, 1 1)": "FAIL: expected 1, got 1 1: a scalar against shape 2",
    'got := 2; want := 3; "1 +" k:c_ases< "got -> want"': "ok: 1 + got",
    '1 d_rop " i_d " k:c_ases< "{ _r; 2 } 1 -> 2"': "k:  i_d  { _r; 2 } 1",
}


@pytest.mark.parametrize("code", EDGES)
def test_edge(run, code):
    assert run(code) == [EDGES[code]]


ERRORS = {
    "(1, 2) k:i_s (1, 2)": "type-mismatch",
    '"i_d" k:c_ases< " ; "': "bad-cases",
    '"i_d" k:c_ases< ""': "bad-cases",
    '"i_d" k:c_ases< "1 -> 1 -> 1"': "bad-cases",
    '"t_ally" k:c_ases< "1 -> 1.0"': "type-mismatch",
    'a := "i_d" k:c_ases< "1 -> 1; 2 -> 2"': "unexpected-token",
}


@pytest.mark.parametrize("code", ERRORS)
def test_error(refusal, code):
    assert refusal(code)[0] == ERRORS[code]
