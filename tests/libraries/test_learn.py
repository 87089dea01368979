"""Learn, against the same formulas in NumPy. Small arrays agree to the last bit."""

import math

import numpy as np
import pytest
from bundled import Library, assert_same, dot, normal, total
from numpy.testing import assert_allclose


@pytest.fixture(scope="module")
def ml():
    return Library("Learn")


def distances(a, b):
    return (total(a * a)[:, None] + total(b * b)) - 2 * dot(a, b.T)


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


def test_principal_components(ml):
    x = normal(25, 3) * [1, 5, 2]
    z = x - total(x, 0) / 25
    s, directions, variances = dot(z.T, z) / 25, [], []
    for _ in range(2):
        u = 1 + 0.1 * np.arange(3)
        for _ in range(200):
            w = total(s * u)
            u = w / math.pow(total(w * w), 0.5)
        directions.append(-u if total(u) < 0 else u)
        variances.append(total(u * total(s * u)))
        s = s - variances[-1] * np.outer(u, u)
    _, found, spread = ml("2 x:p_ca X", X=x)
    assert_same(found.T, directions)
    assert_same(spread, variances)
    assert_allclose(spread, np.linalg.eigvalsh(np.cov(x.T, bias=True))[:0:-1])
    assert_same(ml("(2 x:p_ca X) x:p_roject X"), dot(z, found))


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
        ("1 x:p_ca 0 * X", "division-by-zero"),
        ("(1 2 3, o_\\ X, 0) x:p_roject X", "shape-mismatch"),
        ("(1, 1) x:l_ogistic (X, 1 2)", "shape-mismatch"),
    ],
)
def test_refusal(ml, code, error):
    assert ml.refusal(code, X=normal(3, 2)) == error
