"""Hints that lead to working code, alike in a run, at the prompt and in an editor."""

import pytest

from xetal.analysis import analyse

START = 'v := 1.0 2 3; "p:" u_se< "Plot"\n'
STATE = 'S := (v, (v, v, v, v), (v, (v, v), v), 1, "a", (v, v, v, v, v))\n'


@pytest.mark.parametrize(
    ("code", "said", "unsaid"),
    [
        ("mean(v)", "`stats:m_ean`", "Grouping"),
        ("m_ean 1 2 3", "`stats:m_ean`", "Grouping"),
        ("1 1 2 m_ean v", "`grouping:m_ean`", "Stats"),
        ('"g:" u_se< "Grouping"; m_ean v', "`stats:m_ean`", "between"),
        ("sum(v)", "`'+ r_/ v`", "Grouping"),
        ("max(v)", "`'m_ax r_/ v`", "library"),
        ("2 max v", "did you mean `m_ax`?", "r_/"),
        ("np.mean(v)", "`s:m_ean v`", "0.5"),
        ("x ← v.mean()", "`s:m_ean v`", "0.5"),
        ("(v * v).sum()", "`'+ r_/ v`", "0.5"),
        ("np.sqrt(v)", "`s_qrt`", "0.5"),
        ("np.einsum(v)", "no methods", "0.5"),
        ("v + .5", "`0.5`", "methods"),
        ("import numpy as np", "u_se<", "a_bs"),
        ("from numpy.linalg import norm", "u_se<", "NumPy"),
        ("plot(v)", "`p:l_ine! v`", "underline"),
        ("plt.plot(v)", "`p:l_ine! v`", "0.5"),
        ("w = 1 2 3", "`w := 1 2 3`", "did you mean"),
        ("learning_rate = 0.1  # small", "`learningRate := 0.1`", "quote"),
        ("u:f_ := { x -> y = 2 * x; y }", "`y := 2 * x`", "did you mean"),
        ("u:f_ := { count -> cont = 0 }", "did you mean `count`?", "bind"),
        ("u:f_ := { count -> cont = 0 ? 1; count }", "did you mean `count`?", "bind"),
        ("v = 1 -", "nothing on its right", "bind"),
        ("w = [1, 2, 3]", "`1 2 3`", "tuple"),
        ("[[1, 2], [3, 4]]", "`2 2 r_eshape 1 2 3 4`", "tuple"),
        ("v[1:]", "`2 d_rop v`", "annotations"),
        ("v ** 2", "`x ^ 2`", "quote"),
        ("def f(x): return x", "`u:d_ouble := {", "annotations"),
        ('"v.mean() [1, 2]" c_at', "nothing on its right", "brackets"),
        ("p:p_lot v", "s_park, h_istogram", "Name"),
        ("nn:r_elu v", '`"nn:" u_se< "NN"`', "Name"),
        ("u:f_ v", "not defined", "Combinators"),
        (
            STATE + "S! := S; S! := { (a, b, c, d, e, f) -> (a, c, b, d, e, f) } S",
            "are parts 2 and 3 swapped?",
            "s_elect",
        ),
        (
            "{ (a, (b, c), d) -> a + b + c + d + 0.5 } ((v, v), v, v)",
            "expected Float as part 1 of its right argument, but found (Float, Float)",
            "s_elect",
        ),
        (
            "2 '{ (a, b) -> (a + 0.5, f_loor b + 0.5) } p_ower (v, v)",
            "expected Float as part 2 of the result of its operand, but found Int",
            "swapped",
        ),
        (STATE + "(a, b) := S", "a tuple of 6 parts", "Float"),
    ],
)
def test_a_hint(xetal, code, said, unsaid):
    finding = next(it for it in analyse(START + code).findings if it.is_error)
    assert said in finding.text and unsaid not in finding.text
    for outcome in (xetal("-e", START + code), xetal(stdin=START + code)):
        assert finding.message in outcome.err
        assert (finding.hint or "") in outcome.err


@pytest.mark.parametrize("code", ["1 0 1 r_eplicate T", "2 s_elect T", "3 1 s_elect T"])
def test_the_rows_of_a_table_are_picked(xetal, code):
    start = '"d:" u_se< "Data"; T := d:r_eadTable "a.csv"; '
    assert "p_ick" in xetal("-e", start + code, files={"a.csv": "x\n1\n2\n3\n"}).err
