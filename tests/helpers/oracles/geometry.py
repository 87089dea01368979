"""Oracles for Matrix, Geometry3D and Turtle."""

import numpy as np
from scipy import linalg
from scipy.spatial.transform import Rotation

from oracles.common import dot, finite, need, ranked


def regular(m):
    return need(np.linalg.cond(ranked(2, m)) < 1e13, m)


def projection(m, x):
    basis = linalg.orth(ranked(2, m).T, 1e-10)
    return x @ basis @ basis.T


def truncated(k, X):
    u, s, v = linalg.svd(ranked(2, X), full_matrices=False)
    return u[:, : need(k >= 0, k)] * s[:k] @ v[:k]


def rotation(axis):
    return lambda a: Rotation.from_euler(axis, ranked(0, finite(a)), degrees=True).as_matrix()


def walk(U, V):
    steps = U * np.exp(1j * np.radians(np.cumsum(ranked(1, np.atleast_1d(V)))))
    points = np.r_[0, np.cumsum(ranked(1, steps))]
    return np.array([points.real, points.imag])


def depths(Solid):
    return need(Solid.shape[1] == 3, ranked(3, Solid))[:, 2].mean(1)


GRAM = "{ B -> (o_\\ B) x:m_ul B }"
GEOMETRY = {
    "Matrix": {
        "x:t_race X": lambda X: np.trace(ranked(2, X)),
        "X x:m_ul S": lambda X, S: dot(X, S),
        "Row x:s_olve S": lambda Row, S: np.linalg.solve(regular(S), Row),
        "x:i_nverse S": lambda S: linalg.inv(regular(S)),
        "x:d_et S": lambda S: np.linalg.det(ranked(2, S)),
        f"{GRAM} x:o_rthonormal C": lambda C: projection(C, np.eye(C.shape[1])),
        "x:r_ank X": lambda X: np.linalg.matrix_rank(finite(ranked(2, X)), rtol=1e-10),
        "C x:p_roject Row": lambda C, Row: projection(C, Row),
        "Row - C x:r_emainder Row": lambda C, Row: projection(C, Row),
        # Not lstsq, which gives NaN where an infinity in the row has a limit.
        "C x:c_oordinates Row": lambda C, Row: Row @ linalg.pinv(regular(finite(C))),
        "c_os C x:a_ngles 2 t_ake S": lambda C, S: np.cos(linalg.subspace_angles(C.T, S[:2].T))[
            ::-1
        ],
        "x:e_igenvalues S + o_\\ S": lambda S: linalg.eigvalsh(S + S.T)[::-1],
        "E := x:e_igenvectors S + o_\\ S; x:d_iag E x:m_ul (S + o_\\ S) x:m_ul o_\\ E": lambda S: (
            linalg.eigvalsh(S + S.T)[::-1]
        ),
        "{ (L, s, R) -> (o_\\ L) x:m_ul R * s 'l_eft t_able f_irst R } x:s_vd X": lambda X: ranked(
            2, X
        ),
        "x:s_ingular X": lambda X: linalg.svdvals(ranked(2, X)),
        "k x:t_runcate X": truncated,
    },
    "Geometry3D": {
        "x:r_otX a": rotation("x"),
        "x:r_otY a": rotation("y"),
        "x:r_otZ a": rotation("z"),
        "S x:t_urn Q4": lambda S, Q4: dot(S, Q4),
        "a x:p_roject Q4": lambda a, Q4: need(len(Q4) == 3, Q4)[:2] * ranked(0, a) / (a - Q4[2]),
        "'+ r_/_2 a_bs x:c_ube a": lambda a: np.full(3, 4 * abs(ranked(0, a))),
        "x:f_ar Solid": depths,
        "x:o_rder Solid": lambda Solid: 1 + depths(Solid).argsort(kind="stable"),
    },
    "Turtle": {
        "U x:w_alk V": walk,
        "x:p_oints V": lambda V: walk(1, V),
        "a x:t_urn V": lambda a, V: np.concatenate(
            [np.atleast_1d(V)[:1] + ranked(0, a), np.atleast_1d(V)[1:]]
        ),
    },
}
