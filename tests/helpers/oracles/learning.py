"""Oracles for Learn, Optim and Weights."""

import numpy as np
from scipy import linalg, stats
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier

from oracles.common import alike, dot, finite, need, ranked
from oracles.layers import argmax, dense, softmax


def distances(a, b):
    return cdist(finite(a), finite(b), "sqeuclidean")


def k_step(X, C):
    nearest = distances(X, C).argmin(1)
    return np.array([X[nearest == i].mean(0) if i in nearest else c for i, c in enumerate(C)])


def farthest(k, X):
    chosen = finite(ranked(2, X))[: need(k > 0, 1)]
    for _ in range(k - 1):
        least = distances(X, chosen).min(1)
        chosen = np.vstack([chosen, X[need(least.any(), least.argmax())]])
    return chosen


def nearest_labels(X, y, Q):
    if not np.ptp(X):
        return np.full(len(Q), stats.mode(y[:3]).mode)  # the first rows win a tie
    return KNeighborsClassifier(3, algorithm="kd_tree").fit(X, ranked(1, y)).predict(Q)


def principal(k, X):
    """The means, the variances, and the covariances that the directions account for."""
    fitted = PCA(k, svd_solver="full").fit(X)
    variances = fitted.singular_values_**2 / len(X)
    return fitted.mean_, variances, fitted.components_.T * variances @ fitted.components_


def logistic(X, y):
    inputs, wanted = (
        np.c_[finite(ranked(2, X)), np.ones(len(X))],
        np.eye(y.max())[need(y > 0, y) - 1],
    )
    w = np.zeros((inputs.shape[1], y.max()))
    for _ in range(2):
        w -= 0.1 * inputs.T @ (softmax(inputs @ w) - ranked(2, wanted)) / len(X)
    return w


REBUILT = "{ (m, D, s) -> (m, s, (D * (s_hape D) r_eshape s) '+ '* i_nner o_\\ D) }"
LEARN = {
    "C x:a_ssign X": lambda C, X: 1 + distances(X, C).argmin(1),
    "C x:i_nertia X": lambda C, X: distances(X, C).min(1).sum(),
    "X x:k_step C": k_step,
    "3 x:f_arthest X": lambda X: farthest(3, X),
    "(k, 2) x:k_means X": lambda k, X: k_step(X, k_step(X, farthest(k, X))),
    "(3, X, y) x:k_nn Q": nearest_labels,
    f"{REBUILT} k x:p_ca X": principal,
    "(Row, w, 0) x:p_roject X": lambda Row, w, X: dot(X - Row, w),
    "(2, 0.1) x:l_ogistic (X, y)": logistic,
    "wb x:p_redict X": lambda wb, X: argmax(dense(X, wb)),
}


def adam(b1, b2, w, m, v, g):
    m, v = b1 * m + (1 - b1) * g, b2 * v + (1 - b2) * g * g
    return w - 0.3 * (m / (1 - b1**2)) / (1e-8 + np.sqrt(v / (1 - b2**2))), m, v


def cosine(shares):
    t = 9 * shares
    return np.where(t < 2, t / 2, 0.5 + 0.5 * np.cos(np.pi * np.minimum(t - 2, 4) / 4))


OPTIMIZERS = {
    "Optim": {
        "a x:s_gd (X, Y)": lambda a, X, Y: X - a * Y,
        "(0.3, 2) x:a_dam (X, wanted, p, Y)": lambda X, p, Y, wanted: adam(
            0.9, 0.999, X, wanted, p, Y
        ),
        "(0.3, 0.5, 0.7, 2) x:a_damWith (X, wanted, p, Y)": lambda X, p, Y, wanted: adam(
            0.5, 0.7, X, wanted, p, Y
        ),
        "{ (W, _, _, _) -> W } (a, 0.5) x:u_pdate (x:b_egin X, Y)": lambda a, X, Y: (
            alike(X, Y) * (1 - ranked(0, a) / 2) - a * Y / (1e-8 + abs(Y))
        ),
        "a x:c_lip X": lambda a, X: (
            X * np.minimum(1, need(a >= 0, a) / np.fmax(np.linalg.norm(X), 0))
        ),
        "(2, 6) x:c_osine 9 * shares": cosine,
    },
    "Weights": {
        "'s_in x:m_ap (X, V)": lambda X, V: (np.sin(X), np.sin(V)),
        "X '* x:z_ip Y": lambda X, Y: X * Y,
        "x:f_lat (X, V)": lambda X, V: np.append(X, V),
        "U x:l_ike V": lambda U, V: np.reshape(V, np.shape(U)),
        "x:c_ount (X, V)": lambda X, V: np.size(X) + np.size(V),
        "x:n_orm (X, V)": lambda X, V: linalg.norm(np.append(X, V), check_finite=False),
    },
}
