"""Arrays against NumPy, and on input that it must refuse."""

import numpy as np
import pytest
from bundled import Library, assert_same, normal
from numpy.testing import assert_allclose
from running import printed

IMPORT = '"x:" u_se< "Arrays"\n'


@pytest.fixture(scope="module")
def arrays():
    return Library("Arrays")


@pytest.mark.parametrize("n", [1, 3, 17, 300])
def test_cells_and_rows_broadcast_as_numpy_does(arrays, n):
    A, B, v = normal(n, 2, 3), normal(n, 3, 4), normal(3)
    assert_allclose(arrays("(2, A) '{ _l '+ '* i_nner _r } x:c_ells (2, B)", A=A, B=B), A @ B)
    assert_same(arrays("A '- x:r_ows v", v=v), A - v)
    assert_same(arrays("v '{ _l - _r } x:r_ows A"), v - A)
    assert_same(arrays("(0, k) '* x:c_ells (2, A)", k=normal(n)), normal(n)[:, None, None] * A)


@pytest.mark.parametrize("n", [1, 3, 300])
def test_missing_numbers(arrays, n):
    X = np.where(normal(n + 1, 3) > 0.5, np.nan, normal(n + 1, 3))
    X[0] = 1.0
    means = arrays("x:m_eanPresent X", X=X)
    assert_allclose(means, np.nanmean(X, 0))
    assert_same(arrays("v x:f_ill X", v=means), np.where(np.isnan(X), means, X))
    assert_same(arrays("(x:m_issing? X) x:c_hoose (0.0, X)"), np.nan_to_num(X))


def test_running_is_a_scan_from_the_left(arrays):
    X = normal(300, 2)
    assert_same(arrays("0.0 0.0 '+ x:r_unning X", X=X), np.cumsum(X, 0))
    assert_same(arrays("0.0 0.0 '+ x:f_old X"), np.cumsum(X, 0)[-1])


@pytest.mark.parametrize("places", [-400, -2, 0, 1, 2, 7, 15, 25, 400])
def test_rounding_is_python_s(arrays, places):
    v = np.array([*normal(300) * 10.0 ** np.arange(-30, 30).repeat(5), 2.675, 0.5, 1.5, 0.125, 250])
    expected = [round(item, places) for item in v.tolist()]
    assert_same(arrays("n x:r_ound v", n=places, v=v), expected)


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(
    "code, expected",
    [
        ("(0, 1) '{ (n, p) k -> (n + 1, p * k) } x:f_old 2 3 4", "(3, 24)"),
        ("7 '+ x:f_old 0 t_ake 1", "7"),
        ("s_hape 0 0 '+ x:r_unning 0 2 r_eshape 1", "0 2"),
        ("t_ally (0 3 r_eshape 1) '+ x:r_ows 1 2 3", "0"),
        ("'{ _r > 0 } '{ _r d_iv 0 } x:u_ntil 5", "5"),
        ("'{ (a, b) -> b = 0 } '{ (a, b) -> (b, a m_od b) } x:u_ntil (12, 18)", "(6, 0)"),
        ("'{ _r m_ax 1 o_- _r } x:s_ettle 1 3 2", "3 3 3"),
        ('1 0 x:c_hoose ("ab", "cd")', "ad"),
        ("0 x:c_hoose (1 2, 3)", "3 3"),
        ('1 x:r_ound n_umbers "nan inf -inf -0.01"', "NaN inf -inf 0.0"),
        ('x:m_eanPresent 2 2 r_eshape n_umbers "nan 1 nan 2"', "NaN 1.5"),
        ("(2 3 r_eshape 1) '+ x:r_ows 3 3 r_eshape 1", "shape-mismatch"),
        ("(2 3 r_eshape 1) '+ x:r_ows 1 2", "shape-mismatch"),
        ("(0 1, 1 2) '+ x:c_ells (0, 1 2)", "domain"),
        ("(0, 1 2) '{ _l t_ake _r } x:c_ells (1, 5 6)", "5 0\n5 6"),
        ("1 0 x:c_hoose (1 2 3, 0)", "shape-mismatch"),
        ("1 x:c_hoose (1 2 3, 1 2)", "shape-mismatch"),
        ("1 2 x:c_hoose (1, 0)", "not-a-bool"),
        ("0 'c_at x:r_unning 1 2", "shape-mismatch"),
        ("'{ _r > 1 2 } 'n_eg x:u_ntil 1", "not-a-scalar"),
        ("'n_eg x:s_ettle 1", "domain"),
        ("1 2 x:r_ound 1.5", "not-a-scalar"),
        ("1.0 2.0 x:f_ill 2 3 r_eshape 1.0", "shape-mismatch"),
    ],
)
def test_edges_and_bad_input(code, expected, plain):
    assert printed(IMPORT + code, plain=plain) == expected


def test_shaped_keeps_every_item(run):
    assert run("s_hape 2 -1 2 a:s_haped r_ange 12", "(r_ange 0) a:s_haped 1 1 r_eshape 7") == [
        "2 3 2",
        "7",
    ]


@pytest.mark.parametrize(
    ("shape", "error"),
    [
        ("2 2", "shape-mismatch"),
        ("3 4", "shape-mismatch"),
        ("4 -1", "shape-mismatch"),
        ("0 -1", "shape-mismatch"),
        ("-1 -1", "domain"),
        ("-2 -3", "domain"),
    ],
)
def test_shaped_neither_repeats_nor_drops(refusal, shape, error):
    assert refusal(f"{shape} a:s_haped r_ange 6")[0] == error
