"""Oracles for Activations."""

import math

import numpy as np
from scipy import special, stats

from oracles.common import dot

sigmoid = special.expit
SELU = 1.0507009873554805, 1.6732632423543772


def pieces(x, above, below):
    return np.where(np.isnan(x), np.nan, np.where(x > 0, above, below))


def softplus(x):
    return -special.log_expit(-x)


def gelu_argument(x):
    return 2 * math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)


def d_gelu(X):
    u, rise = gelu_argument(X), 2 * math.sqrt(2 / math.pi) * (1 + 3 * 0.044715 * X**2)
    return sigmoid(u) + X * stats.logistic.pdf(u) * rise


def gated(gate):
    return lambda X, w, w2: gate(dot(X, w)) * dot(X, w2)


ACTIVATIONS = {
    "x:r_elu X": (relu := lambda X: np.maximum(X, 0)),
    "x:d_relu X": lambda X: pieces(X, 1, 0),
    "a x:l_eaky X": (leaky := lambda a, X: pieces(X, X, a * X)),
    "a x:d_leaky X": lambda a, X: pieces(X, 1, a),
    "g x:p_relu X": lambda g, X: leaky(g, X),
    "g x:d_prelu X": lambda g, X: pieces(X, 1, g),
    "a x:e_lu X": lambda a, X: pieces(X, X, a * special.expm1(X)),
    "a x:d_elu X": lambda a, X: pieces(X, 1, a * np.exp(X)),
    "x:s_elu X": lambda X: SELU[0] * pieces(X, X, SELU[1] * special.expm1(X)),
    "x:d_selu X": lambda X: SELU[0] * pieces(X, 1, SELU[1] * np.exp(X)),
    "x:s_igmoid X": lambda X: sigmoid(X),
    "x:d_sigmoid X": lambda X: stats.logistic.pdf(X),
    "x:t_anh X": lambda X: np.tanh(X),
    "x:d_tanh X": lambda X: np.cosh(X) ** -2,
    "x:h_ardSigmoid X": lambda X: stats.uniform.cdf(X, -3, 6),
    "x:d_hardSigmoid X": lambda X: stats.uniform.pdf(X, -3, 6),
    "x:s_oftplus X": lambda X: softplus(X),
    "x:d_softplus X": lambda X: sigmoid(X),
    "x:s_ilu X": (silu := lambda X: X * sigmoid(X)),
    "x:d_silu X": lambda X: sigmoid(X) + X * stats.logistic.pdf(X),
    "a x:s_wish X": lambda a, X: X * sigmoid(a * X),
    "a x:d_swish X": lambda a, X: sigmoid(a * X) + a * X * stats.logistic.pdf(a * X),
    "x:g_elu X": (gelu := lambda X: X * sigmoid(gelu_argument(X))),
    "x:d_gelu X": d_gelu,
    "x:g_eluErf X": lambda X: X * special.ndtr(X),
    "x:d_geluErf X": lambda X: special.ndtr(X) + X * stats.norm.pdf(X),
    "x:m_ish X": lambda X: X * np.tanh(softplus(X)),
    "x:d_mish X": lambda X: np.tanh(softplus(X)) + X * sigmoid(X) / np.cosh(softplus(X)) ** 2,
    "x:h_ardSwish X": lambda X: X * stats.uniform.cdf(X, -3, 6),
    "x:d_hardSwish X": lambda X: np.where(abs(X) >= 3, X > 0, X / 3 + 0.5),
    "(w, w2) x:g_lu X": gated(sigmoid),
    "(w, w2) x:r_eglu X": gated(relu),
    "(w, w2) x:g_eglu X": gated(gelu),
    "(w, w2) x:s_wiglu X": gated(silu),
}
