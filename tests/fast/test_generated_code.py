"""What generated code writes out in place gives the plain run's result, to the bit."""

import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from operands import behaviour
from running import outcome
from strategies import FLOATS, array, expressions, kinds, shapes

from xetal import Session, XetalError

GRAD = '"ad:" u_se< "Grad"\n'
data = st.data()
pytestmark = pytest.mark.usefixtures("eager")


def assert_agrees(source, **variables):
    expected = outcome(source, plain=True, **variables)
    assert expected[0] != "type-mismatch"
    assert outcome(source, **variables) == expected


@settings(max_examples=300)
@given(array(FLOATS), st.sampled_from("+ * - m_ax m_in".split()), st.sampled_from(["", "_2", "_3"]))
def test_a_reduce(x, name, axis):
    assert_agrees(f"{{ '{name} r_/{axis} _r }} x", x=x)


@settings(max_examples=200)
@given(data, shapes, shapes, st.booleans())
def test_a_product(data, left, right, fits):
    x = data.draw(array(FLOATS, left))
    y = data.draw(array(FLOATS, left[-1:] + right[1:2] if fits else right))
    assert_agrees("x { _l '+ '* i_nner _r } y", x=x, y=y)


@given(kinds.flatmap(array), st.sampled_from(["", "1", "2 3", "0 2", "-1", "9999 9999 9999"]))
def test_a_reshape_that_repeats(x, leading):
    extents = " ".join([leading, *map(str, np.shape(x))]).strip() or "1"
    assert_agrees(f"{{ {extents} r_eshape _r }} x", x=x)


@settings(max_examples=300)
@given(data, shapes)
def test_a_gradient_through_scalar_built_ins(data, shape):
    x, y = (data.draw(array(FLOATS, shape) | array(FLOATS, ())) for _ in "xy")
    body = data.draw(expressions(FLOATS, ["a", "b", "y"]))
    assert_agrees(f"{GRAD}'{{ (a, b) -> '+ r_/ r_avel {body} }} ad:v_alueGrad (x, y)", x=x, y=y)


@settings(max_examples=200)
@given(data, shapes, shapes, st.sampled_from(["a", "x"]), st.sampled_from(["b", "y"]))
def test_a_gradient_through_a_product(data, left, right, first, second):
    x, y = data.draw(array(FLOATS, left)), data.draw(array(FLOATS, left[-1:] + right[1:2]))
    loss = f"'+ r_/ r_avel t_anh {first} '+ '* i_nner {second}"
    assert_agrees(f"{GRAD}'{{ (a, b) -> {loss} }} ad:v_alueGrad (x, y)", x=x, y=y)


def test_small_products_and_their_slopes_keep_their_bits():
    x, y = np.random.default_rng(1).normal(size=(2, 15, 15))
    loss = "'+ r_/ r_avel x * a '+ '* i_nner b"
    assert_agrees(f"{GRAD}'{{ (a, b) -> {loss} }} ad:v_alueGrad (x, y)", x=x, y=y)


@pytest.mark.parametrize("failing", ["s_qrt x - 1.0", "l_og x - 1.0", "x + 1.0 2.0 3.0"])
def test_an_error_under_a_gradient_has_its_place(failing):
    def report(plain):
        with pytest.raises(XetalError) as caught:
            source = f"{GRAD}'{{ x -> '+ r_/ x * 2.0 + {failing} }} ad:g_rad 1.0 2.0"
            Session(plain=plain, output=io.StringIO()).eval(source)
        return str(caught.value), caught.value.line, caught.value.column

    assert report(plain=False) == report(plain=True)


@pytest.mark.parametrize(
    "step",
    [
        "(v a_mend (1, k), v)",
        "(v a_mend (1, k), r_ev v)",
        "(v a_mend (1, k), 2 t_ake v)",
        "(v a_mend (1 2 3, r_ev v), old)",
        "(v a_mend (1 + v m_od 3, k), old)",
        "(old a_mend (2, k), old)",
        "b := e_nclose v; w := v a_mend (1, k); (w, d_isclose b)",
        "g_ := { @ -> v }; w := v a_mend (1, k); (w, g_ @)",
        "{ ~was -> w := v a_mend (1, k); (w, was) } v",
        "(top a_mend (1, k), v + top)",
        "(1 2 3 a_mend (1 + k m_od 3, k), v + old)",
        "kept! := v; w := v a_mend (1, k); (w, kept!)",
        "was := kept!; kept! := kept! a_mend (1, k); (v + was, kept!)",
        "w := '{ @ -> 0 s_elect v a_mend (1, k) } []T_RAP '{ e -> []R_ECOVER v }; (w + 1, old)",
        "('{ n -> '+ r_/ v a_mend (n, k) } e_ach 1 2 3, v)",
        "(f_irst 3 '{ m -> m a_mend (1, k + v) } p_ower 2 3 r_eshape v, v)",
    ],
)
@pytest.mark.parametrize("keeps_locals", [False, True])
@pytest.mark.parametrize("manner", ["eager", "forced"])
def test_amending_never_changes_an_array_that_is_still_seen(request, manner, keeps_locals, step):
    request.getfixturevalue(manner)
    program = (
        f"top := 4 5 6 + 0; kept! := 7 8 9 + 0; u:s_tep := {{ k (v, old) -> {step} }}\n"
        "6 '{ (k, s) -> (k + 1, p_rint! k u:s_tep s) } p_ower (10, (top + 1, top + 2))\n"
        "6 '{ (k, s) -> (k + 1, k u:s_tep s) } p_ower (10, (top, top)); (top, kept!)"
    )
    expected = behaviour(program, plain=True)
    assert expected[1] is None
    assert behaviour(program, keeps_locals=keeps_locals) == expected
