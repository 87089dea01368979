"""Learn, against the same formulas in NumPy."""

import math

import numpy as np
import pytest
from bundled import Library, assert_same, dot, normal, total
from numpy.testing import assert_allclose

from xetal import XetalError


@pytest.fixture(scope="module")
def ml():
    return Library("Learn")


def distances(a, b):
    return total((a[:, None] - b) ** 2)


def test_k_means(ml):
    x = normal(30, 3)
    centres = x[:1]
    for _ in range(3):
        centres = np.vstack([centres, x[distances(x, centres).min(1).argmax()]])
    assert_same(ml("4 x:f_arthest X", X=x), centres)
    for _ in range(3):
        members = np.eye(4)[distances(x, centres).argmin(1)]
        centres = dot(members.T, x) / members.sum(0)[:, None]
    assert_same(ml("(4, 3) x:k_means X"), centres)
    assert ml("C x:i_nertia X", C=centres) == total(distances(x, centres).min(1))
    assert ml("0 x:f_arthest X").shape == (0, 3)


@pytest.mark.parametrize(("known", "asked"), [(20, 9), (3, 2), (3000, 1401), (5, 0)])
def test_nearest_neighbours(ml, known, asked):
    # Whole coordinates make many distances tie.
    x, q = (3 * normal(known, 2)).round(), (3 * normal(asked, 2)).round()
    y = np.random.default_rng(1).choice([2, 3, 7], known)
    nearest = distances(q, x).argsort(kind="stable")[:, :4]
    found = ml("(4, X, y) x:k_nn Q", X=x, y=y, Q=q)
    assert found.tolist() == [np.bincount(y[row]).argmax() for row in nearest]


def test_distances_do_not_cancel(ml):
    ml("X := 4 1 r_eshape 1.7e9 + 0.0 1 10 11")
    assert ml("(1, X, 1 2 3 4) x:k_nn X").tolist() == [1, 2, 3, 4]
    assert ml("((2, 10) x:k_means X) x:i_nertia X") == 1
    # No one centre is near all of these.
    far_apart = np.vstack([normal(40, 3) + 1e10, normal(41, 3) - 1e10])
    for scale in (1, 1e-200, 1e200):
        assert ml("X x:a_ssign X", X=scale * far_apart).tolist() == [*range(1, 82)]
        assert len(np.unique(ml("81 x:f_arthest X"), axis=0)) == 81


@pytest.mark.parametrize(
    "code", ["(2, 3) x:k_means X", "(1, X, y) x:k_nn X", "(1, 1) x:l_ogistic (X, y)", "1 x:p_ca X"]
)
def test_a_nan_is_reported_with_its_row(ml, code):
    with pytest.raises(XetalError, match="row 2 of the data"):
        ml(code, X=np.array([[1, 2], [3, np.nan], [5, 6]]), y=[1, 2, 1])


@pytest.mark.parametrize(
    "x",
    [
        normal(25, 3) * [1, 5, 2],
        np.array([[100, 0], [-100, 0], [0, 99.9], [0, -99.9]]),
        normal(9, 1) * [1, 2, -1],
        normal(9, 2) * [1, 0] + 0.1,
        normal(2, 4),
        np.ones((1, 2)),
    ],
    ids=["plain", "nearly tied", "collinear", "a constant column", "wide", "one row"],
)
def test_principal_components(ml, x):
    means, v, variances = ml("n x:p_ca X", X=x, n=x.shape[1])
    covariances = np.cov(x.T, bias=True)
    assert_allclose(means, x.mean(0), atol=1e-12)
    assert_allclose(variances, np.linalg.eigvalsh(covariances)[::-1], atol=1e-10)
    assert_allclose(v.T @ v, np.eye(len(v)), atol=1e-12)
    assert_allclose(covariances @ v, v * variances, atol=1e-10)
    assert (v.sum(0) > -1e-9).all()
    assert_allclose(ml("(n x:p_ca X) x:p_roject X"), (x - means) @ v, atol=1e-12)


@pytest.mark.parametrize("shape", [(6, 3), (3, 5)])
def test_principal_components_have_gradients(ml, shape):
    ml('"ad:" u_se< "Grad"')
    f = "'{ X -> (m, V, s) := 2 x:p_ca X; '+ r_/ s_in m c_at s c_at r_avel V }"
    assert ml(f"{f} ad:c_heck X", X=normal(*shape)) < 1e-6


def test_logistic_regression(ml):
    x, y = normal(12, 2), np.arange(12) % 3 + 1
    ones, w = np.hstack([x, np.ones((12, 1))]), np.zeros((3, 3))
    for _ in range(5):
        scores = dot(x, w[:-1]) + w[-1]
        e = np.vectorize(math.exp)(scores - scores.max(1, keepdims=True))
        w = w - 0.3 * (dot(ones.T, e / total(e)[:, None] - np.eye(3)[y - 1]) / 12)
    assert_same(ml("(5, 0.3) x:l_ogistic (X, y)", X=x, y=y), w)


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("X x:a_ssign 1 2", "rank"),
        ("X x:a_ssign 2 3 r_eshape 1", "shape-mismatch"),
        ("(0, 1) x:k_means X", "domain"),
        ("(1, 1) x:k_means 0 t_ake X", "empty"),
        ("(0, X, 1 1 2) x:k_nn X", "domain"),
        ("(1, X, 1 2) x:k_nn X", "shape-mismatch"),
        ("3 x:p_ca X", "domain"),
        ("(5, 5) x:k_means 2 1 r_eshape 1.0 5", "domain"),
        ("(4, 5) x:k_means X c_at X", "domain"),
        ("(1, 1) x:l_ogistic (X, 0 0 1)", "index"),
        ("(1, 1) x:l_ogistic (X, -1 -1 -2)", "index"),
        ("(1 2 3, o_\\ X, 0) x:p_roject X", "shape-mismatch"),
        ("(1, 1) x:l_ogistic (X, 1 2)", "shape-mismatch"),
    ],
)
def test_refusal(ml, code, error):
    assert ml.refusal(code, X=normal(3, 2)) == error
