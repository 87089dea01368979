"""Oracles for the libraries that summarise, round and write numbers."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np
from scipy import stats

from oracles.common import finite, need, ranked, varied


def quantile(shares, V):
    """From the two neighbours, since NumPy's own gives NaN beside an infinity."""
    v = ranked(1, np.atleast_1d(V))
    low, high = (np.quantile(v, shares, method=each) for each in ("lower", "higher"))
    return np.where(
        low == high, low, np.where(np.isinf(low + high), low + high, np.quantile(v, shares))
    )


def variance(X):
    cells = np.atleast_1d(X)
    return np.var(cells - cells[0], 0)


def bins(k, V):
    v = ranked(1, np.atleast_1d(finite(V)))
    return np.histogram(v, k)[0] if np.ptp(v) else len(v) * np.eye(k)[0]


def by_key(summary):
    return lambda y, V: [summary(ranked(1, V)[y == key]) for key in dict.fromkeys(ranked(1, y))]


def written(x, decimals, form="{:zf}", factor=1):
    def one(item):
        exact = Context(999).multiply(Decimal(item), factor)
        return form.format(exact.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP, Context(999)))

    texts = [one(it) if math.isfinite(it) else f"{it}".replace("nan", "NaN") for it in np.ravel(x)]
    return [ord(character) for character in "".join(texts) if character != "%"]


CODES = '{ list -> text := r_avel m_ix list; []U_CS (n_ot text m_ember? " %") r_eplicate text }'
SUMMARIES = {
    "Stats": {
        "x:m_ean X": lambda X: np.mean(np.atleast_1d(X), 0),
        "x:v_ariance X": variance,
        "x:s_d X": lambda X: np.sqrt(variance(X)),
        "x:r_ange X": lambda X: np.ptp(np.atleast_1d(X), 0),
    },
    "Statistics": {
        "shares x:q_uantile V": quantile,
        "x:m_edian V": lambda V: quantile(0.5, V),
        "x:s_ummary V": (summary := lambda V: quantile([0, 0.25, 0.5, 0.75, 1], V)),
        "x:f_ive V": summary,
        "k x:b_ins V": bins,
        "x:z_scores X": lambda X: stats.zscore(varied(X)),
        "U x:c_ovariance V": lambda U, V: np.cov(ranked(1, U), ranked(1, V), bias=True)[0, 1],
        "U x:c_orrelation V": lambda U, V: stats.pearsonr(ranked(1, U), ranked(1, V)).statistic,
        "U x:f_it V": lambda U, V: [*stats.linregress(varied(ranked(1, U)), ranked(1, V))[1::-1]],
    },
    "Grouping": {
        "y x:s_um V": by_key(np.sum),
        "y x:m_ean V": by_key(np.mean),
        "y x:l_east V": by_key(np.min),
        "y x:g_reatest V": by_key(np.max),
    },
    "Arrays": {
        "k x:r_ound X": lambda k, X: np.round(X, ranked(0, k)),
        "x:m_issing? X": lambda X: np.isnan(X),
        "x:m_eanPresent X": lambda X: np.nanmean(np.atleast_1d(X), 0),
        "g x:f_ill X": lambda g, X: np.where(np.isnan(X), g, X),
    },
    "Format": {
        f"{CODES} 12 x:f_ixed V": lambda V: written(V, 12),
        f"{CODES} k x:a_mount V": lambda k, V: written(V, int(need(k >= 0, k)), "{:z,f}"),
        f"{CODES} x:t_housands V": lambda V: written(V, 0, "{:z,f}"),
        f"{CODES} 9 x:p_ercent V": lambda V: written(V, 9, factor=100),
    },
    "Check": {
        "x:p_assed? V x:n_ear V * 1.0 + 1e-15": lambda V: not np.isnan(V).any(),
        "x:p_assed? a x:n_ear 0.3": lambda a: np.array_equal(a, 0.3),
    },
    "Random": {
        "s_ort u_nique weights x:w_eighted! 500": lambda weights: (
            1 + np.flatnonzero(ranked(1, np.atleast_1d(finite(need(weights >= 0, weights)))))
        ),
        "x:d_isk pairs": lambda pairs: (
            np.sqrt(pairs[:, :1]) * np.exp(2j * np.pi * pairs[:, 1:])
        ).view(float),
    },
}
