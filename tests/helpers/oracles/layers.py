"""Oracles for NN, Norm, Attention, Conv and Sample."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import signal, special, stats
from sklearn import metrics

from oracles.activations import leaky, relu, sigmoid
from oracles.common import dot, finite, need, ranked


def softmax(x):
    return special.softmax(x, -1 if np.ndim(x) else None)


def argmax(X):
    return 1 + np.argmax(np.atleast_1d(need(~np.isnan(X), X)), -1)


def dense(X, wb):
    return np.matmul(X, ranked(2, wb)[:-1]) + wb[-1]


def logit_loss(y, X):
    logs = special.log_softmax(need(np.shape(y) == X.shape[:-1], X), -1)
    return -np.take_along_axis(logs, need(y > 0, y)[..., None] - 1, -1).mean()


def along_axis(k, b, X):
    return np.moveaxis(np.moveaxis(X, k - 1, -1) + need(len(b) == X.shape[k - 1], b), -1, k - 1)


def rescaled(x):
    return x / np.sqrt(np.mean(x * x, -1, keepdims=True) + 1e-5)


def standard(X):
    centred = X - X[..., :1]
    return rescaled(centred - centred.mean(-1, keepdims=True))


def masked_softmax(mask, X):
    sees = np.atleast_1d(need(np.isin(mask, (0, 1)), mask)).any(-1, keepdims=True)
    return softmax(X + np.where(sees > mask, -np.inf, 0)) * sees


def scores(w, w2, X):
    return dot(dot(X, ranked(2, w)), dot(X, ranked(2, w2)).T) / math.sqrt(w.shape[1])


def attend(k, Q4, K2, V2):
    keys = need(K2.shape == V2.shape, ranked(2, K2))
    heads = np.split(ranked(2, Q4), k, -1)
    return np.hstack([softmax(q @ keys.T / math.sqrt(q.shape[1])) @ V2 for q in heads])


def conv2d(filters, biases, Pictures):
    if Pictures.ndim > 3:
        return np.array([conv2d(filters, biases, each) for each in Pictures])
    need(ranked(4, filters).shape[1] == len(Pictures))
    maps = [signal.correlate(Pictures, each, "valid", "direct")[0] for each in filters]
    return np.array(maps) + np.reshape(biases, (-1, 1, 1))


def blocks(k, x):
    return sliding_window_view(x, (need(k > 0, k), k), (-2, -1))[..., ::k, ::k, :, :]


def unpool(Maps, pooled):
    rows = blocks(2, Maps).reshape(*Maps.shape[:2], 4)
    firsts = np.eye(4)[rows.argmax(-1)] + np.where(np.isnan(rows.max(-1))[..., None], np.nan, 0)
    return firsts.reshape(Maps.shape) * pooled


def conv_gradients(patches, Maps):
    by_filter = ranked(4, Maps).swapaxes(0, 1).reshape(Maps.shape[1], -1)
    return dot(by_filter, patches.T), by_filter.sum(1)


def top(k, p):
    rows = np.atleast_1d(need(~(p < 0), p))
    least = np.apply_along_axis(lambda row: np.unique(row)[-need(k > 0, k) :][:1], -1, rows)
    kept = rows * (rows >= least)
    return (kept / kept.sum(-1, keepdims=True)).reshape(np.shape(p))


def draw(shares, p):
    rows = finite(need(p >= 0, p)).reshape(-1, np.shape(p)[-1])
    laws = [stats.rv_discrete(values=(1 + np.arange(len(row)), row / row.sum())) for row in rows]
    return [law.ppf(finite(u)) for law, u in zip(laws, np.ravel(shares), strict=True)]


LAYERS = {
    "NN": {
        "x:r_elu X": relu,
        "a x:l_eaky X": leaky,
        "x:s_igmoid X": lambda X: sigmoid(X),
        "x:t_anh X": lambda X: np.tanh(X),
        "x:s_oftmax X": lambda X: softmax(X),
        "x:l_ogSoftmax X": lambda X: special.log_softmax(X, -1 if np.ndim(X) else None),
        "X x:d_ense wb": dense,
        "(2, b) x:a_ddAxis X": lambda b, X: along_axis(2, b, X),
        "b x:b_ias X": lambda b, X: along_axis(2 - X.ndim % 2, b, X),
        "x:a_rgmax X": argmax,
        "3 x:o_neHot y": lambda y: np.eye(3)[need(y > 0, y) - 1],
        "y x:l_ogitLoss X": logit_loss,
        "wanted x:c_rossEntropy p": lambda wanted, p: ranked(2, -wanted * np.log(p)).sum(1).mean(),
        "X x:m_se Y": lambda X, Y: np.mean((X - Y) ** 2),
        "y x:a_ccuracy X": lambda y, X: metrics.accuracy_score(
            *map(np.ravel, np.broadcast_arrays(need(y > 0, y), argmax(X)))
        ),
    },
    "Norm": {
        "x:s_tandard X": standard,
        "(g, b) x:l_ayer X": lambda g, b, X: g * standard(X) + b,
        "g x:r_ms X": lambda g, X: g * rescaled(X),
    },
    "Attention": {
        "(w, w2) x:s_cores X": scores,
        "mask x:w_eights X": masked_softmax,
        "(w, w2, w) x:h_ead (X, 1.0)": lambda w, w2, X: dot(softmax(scores(w, w2, X)), dot(X, w)),
        "(k, 1.0) x:a_ttend (Q4, K2, V2)": attend,
    },
    "Conv": {
        "(filters, biases, 1, 0) x:l_ayer Pictures": conv2d,
        "k x:m_axPool Pictures": lambda k, Pictures: blocks(k, Pictures).max((-2, -1)),
        "k x:m_eanPool Pictures": lambda k, Pictures: blocks(k, Pictures).mean((-2, -1)),
        "(flat, biases) x:c_onv Pictures": lambda flat, biases, Pictures: conv2d(
            flat.reshape(len(flat), 1, 3, 3), biases, ranked(3, Pictures)[:, None]
        ),
        "x:p_ool Maps": lambda Maps: blocks(2, Maps).max((-2, -1)),
        "Maps x:u_npool pooled": unpool,
        "patches x:g_rads Maps": conv_gradients,
    },
    "Sample": {
        "x:g_reedy X": argmax,
        "a x:p_robs X": lambda a, X: softmax(X / need(a > 0, a)),
        "k x:t_op p": top,
        "shares x:d_raw p": draw,
    },
}
