"""Matrix, against NumPy and against the definitions."""

import numpy as np
import pytest
from bundled import Library, normal
from numpy.testing import assert_allclose


@pytest.fixture(scope="module")
def mx():
    return Library("Matrix")


@pytest.mark.parametrize("n", [0, 1, 2, 7, 80])
def test_systems_agree_with_numpy(mx, n):
    m, b = normal(n, n), normal(n, 3)
    assert_allclose(mx("b x:s_olve M", b=b, M=m), np.linalg.solve(m, b), atol=1e-9, strict=True)
    assert_allclose(mx("b x:s_olve M", b=b[:, 0]), np.linalg.solve(m, b[:, 0]), atol=1e-9)
    assert_allclose(mx("x:i_nverse M"), np.linalg.inv(m), atol=1e-9, strict=True)
    assert_allclose(mx("x:d_et M"), np.linalg.det(m))


@pytest.mark.parametrize("scale", [1e-300, 1e-13, 1e300])
def test_scale_does_not_make_a_matrix_singular(mx, scale):
    m = normal(4, 4)
    assert_allclose(mx("x:i_nverse M", M=m * scale) * scale, np.linalg.inv(m))


def test_units_do_not_make_a_matrix_singular(mx):
    m, units = normal(3, 3), np.outer([1e9, 1, 1e-9], [1e-9, 1e9, 1])
    assert_allclose(mx("x:i_nverse M", M=m * units) * units.T, np.linalg.inv(m))


@pytest.mark.parametrize("n", [2, 3, 4, 10, 60])
def test_a_matrix_singular_but_for_rounding_is_refused(mx, n):
    random = np.random.default_rng(n)
    for _ in range(20):
        m = random.normal(size=(n, n - 1)) @ random.normal(size=(n - 1, n))
        assert mx.refusal("x:i_nverse M", M=m) == "panic"
        assert mx.refusal("b x:s_olve M", b=m[:, 0]) == "panic"


def test_a_badly_conditioned_matrix_is_still_solved(mx):
    hilbert = 1 / (1 + np.add.outer(range(9), range(9)))
    assert_allclose(mx("b x:s_olve M", b=hilbert.sum(1), M=hilbert), 1, atol=1e-3)


def gram_schmidt(m):
    basis = m[:0]
    for row in m:
        rest = row - row @ basis.T @ basis
        rest -= rest @ basis.T @ basis
        if np.linalg.norm(rest) > 1e-10 * np.linalg.norm(row):
            basis = np.vstack([basis, rest / np.linalg.norm(rest)])
    return basis


SPANS = {
    "wide": normal(3, 5),
    "tall": normal(9, 4),
    "deficient": normal(12, 3) @ normal(3, 6),
    "repeated rows": normal(5, 8).repeat(2, axis=0),
    "several runs": np.vstack([normal(70, 150), normal(3, 70) @ normal(70, 150), normal(75, 150)]),
    "unlike rows": normal(3, 4) * [[1e-100], [0], [1e100]],
    "zeros": np.zeros((2, 3)),
    "no rows": np.zeros((0, 3)),
}


@pytest.mark.parametrize("name", SPANS)
def test_the_basis_is_that_of_gram_schmidt(mx, name):
    m = SPANS[name]
    q, x = gram_schmidt(m), normal(2, m.shape[1])
    assert_allclose(mx("x:o_rthonormal M", M=m), q, atol=1e-10, strict=True)
    assert mx("x:r_ank M") == len(q)
    assert_allclose(mx("M x:p_roject x", x=x), x @ q.T @ q, atol=1e-10, strict=True)
    assert_allclose(mx("M x:r_emainder f_irst x"), x[0] - x[0] @ q.T @ q, atol=1e-10)


def test_nearly_dependent_rows_give_an_orthonormal_basis(mx):
    q = mx("x:o_rthonormal M", M=1 + 1e-8 * normal(100, 120))
    assert_allclose(q @ q.T, np.eye(100), atol=1e-11)
    assert mx("x:r_ank M", M=[[1, 0], [1, 2e-10]]) == 2
    assert mx("x:r_ank M", M=[[1, 0], [1, 5e-11]]) == 1


def test_coordinates_are_the_least_squares_fit(mx):
    m, x = normal(3, 8) * [[1e-20], [1], [1e20]], normal(4, 8)
    fit = np.linalg.lstsq(normal(3, 8).T, x.T)[0].T / [1e-20, 1, 1e20]
    assert_allclose(mx("M x:c_oordinates x", M=m, x=x), fit, strict=True)


def is_signed(rows):
    return all(row[np.abs(row).argmax()] > 0 for row in rows)


def test_eigenvectors(mx):
    s = normal(6, 6) + normal(6, 6).T
    values, vectors = mx("(x:e_igenvalues S, x:e_igenvectors S)", S=s)
    assert_allclose(vectors.T * values @ vectors, s, atol=1e-12)
    assert list(values) == sorted(values, reverse=True)
    assert is_signed(vectors)


@pytest.mark.parametrize("shape", [(5, 3), (3, 5), (4, 4), (1, 1), (0, 3), (3, 0)])
def test_singular_value_decomposition(mx, shape):
    m = normal(*shape)
    u, s, v = mx("x:s_vd M", M=m)
    assert_allclose(u.T * s @ v, m, atol=1e-12, strict=True)
    assert_allclose(mx("x:s_ingular M"), s, strict=True)
    assert is_signed(v if shape[0] >= shape[1] else u)
    assert_allclose(mx("2 x:t_runcate M"), u[:2].T * s[:2] @ v[:2], atol=1e-12)


def test_a_zero_singular_value_has_a_row_of_zeros_in_the_longer_factor(mx):
    u, s, v = mx("x:s_vd 3 2 r_eshape 2 0 0 0 0 0")
    assert (u.tolist(), s.tolist()) == ([[1, 0, 0], [0, 0, 0]], [2, 0])
    assert v.tolist() == [[1, 0], [0, 1]]


def test_angles_are_kept_at_both_ends_and_at_any_scale(mx):
    angles = np.array([1e-9, 0.7, np.pi / 2 - 1e-9])
    turned = np.hstack([np.diag(np.cos(angles)), np.diag(np.sin(angles)), np.zeros((3, 1))])
    plain = np.eye(7)[[0, 1, 2, 6]]
    for code in ("M x:a_ngles N", "N x:a_ngles M"):
        assert_allclose(mx(code, M=turned * 1e300, N=plain * 1e-300), angles, rtol=0, atol=1e-15)


REFUSALS = {
    "x:i_dentity -1": "domain",
    "x:i_dentity 2 2": "not-a-scalar",
    "x:i_dentity 100000": "too-large",
    "x:d_iag 1 2": "rank",
    "1 2 x:m_ul 1 2 3": "shape-mismatch",
    "1 2 3 x:s_olve x:i_dentity 2": "shape-mismatch",
    "1 x:s_olve x:i_dentity 1": "shape-mismatch",
    "1 2 x:s_olve 2 3 r_eshape 1": "shape-mismatch",
    "x:i_nverse 2 2 r_eshape 0": "panic",
    "x:d_et 5": "shape-mismatch",
    "x:i_nverse nan": "domain",
    "x:r_ank nan": "domain",
    "x:s_vd nan": "domain",
    "x:e_igenvalues nan": "domain",
    "x:r_ank 1 2": "rank",
    "(2 3 r_eshape 0) x:p_roject 1 2": "shape-mismatch",
    "(x:i_dentity 2) x:r_emainder 1": "shape-mismatch",
    "(x:i_dentity 2) x:c_oordinates 1 2 3": "shape-mismatch",
    "x:e_igenvalues 1 2": "panic",
    "x:e_igenvectors 2 3 r_eshape 1": "panic",
    "-1 x:t_runcate x:i_dentity 2": "domain",
    "1 2 x:a_ngles x:i_dentity 2": "panic",
    "nan x:a_ngles x:i_dentity 2": "panic",
}


@pytest.mark.parametrize("code", REFUSALS)
def test_refusal(mx, code):
    assert mx.refusal(code, nan=[[1, np.nan], [np.inf, 1]]) == REFUSALS[code]
