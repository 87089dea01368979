"""Combinators, Maybe and Macros."""

import pytest

EDGES = {
    '"1 # why" x:w_hen< ""': "@",
    '" 1 = 2 " x:t_est< " is f_oo? -1 "': "FAIL:  is f_oo? -1  ( 1 = 2 )",
    'r#""a" m_atch "\\n""# x:t_est< "it\'s"': 'FAIL: it\'s ("a" m_atch "\\n")',
    '"s_ub" x:d_ef< "a b -> a - b # less"; 5 u:s_ub 2': "3",
    'n! := 0; value := 5; (@ x:t_wice< "n! := n! + 1; value") + n! * 0': "10",
    '"2" x:w_ith< r#""it + 1" x:w_ith< "it * it""#': "9",
    'x := 5; "x +" c:B_< "x *" 2': "15",
    '"u:g_" c:Y_< r#"{f_ n -> n = 0 ? "f_ af_ f_1 a:f_"; f_ 0}"#; u:g_ 1': "u:g_ af_ f_1 a:f_",
    "0 m:o_r 'n_eg m:m_ap 'm:n_othing": "0",
}


@pytest.mark.parametrize("code", EDGES)
def test_edge(run, code):
    assert run(code) == [EDGES[code]]


ERRORS = {
    '"2" x:w_hen< "1"': "not-a-bool",
    '1 + "f_" x:d_ef< "_r"': "unexpected-token",
    '@ x:b_inds< "x := 1; x"': "shadows-anaphor",
    '1 + "u:f_" c:Y_< "no lambda"': "misplaced-macro",
    '"u:f_" c:Y_< "m_e n -> n }"': "bad-macro-argument",
    '"u:f_" c:Y_< "{ m_e n }"': "bad-macro-argument",
    '"u:f_" c:Y_< ""': "bad-macro-argument",
}


@pytest.mark.parametrize("code", ERRORS)
def test_error(refusal, code):
    assert refusal(code)[0] == ERRORS[code]
