"""For the audit of the libraries: code that calls each export, and the same by SciPy or its kin.

An oracle's parameters name its arguments. Those with a capital are data, which the audit shifts and
scales. An oracle raises an exception for arguments that have no meaning.
"""

import numpy as np
from scipy import special

from oracles.activations import ACTIVATIONS
from oracles.geometry import GEOMETRY
from oracles.layers import LAYERS
from oracles.learning import LEARN, OPTIMIZERS
from oracles.summaries import SUMMARIES

ORACLES = {"Activations": ACTIVATIONS, "Learn": LEARN} | LAYERS | SUMMARIES | GEOMETRY | OPTIMIZERS

_normal = np.random.default_rng(18).normal
_SHAPES = {
    "X": (7, 3), "Y": (7, 3), "C": (2, 3), "Q": (4, 3), "V": (7,), "U": (7,), "Row": (3,),
    "S": (3, 3), "Q4": (3, 4), "K2": (5, 2), "V2": (5, 2), "Pictures": (2, 4, 4),
    "Maps": (2, 2, 2, 2), "Solid": (2, 3, 4), "g": (3,), "b": (3,), "w": (3, 2), "w2": (3, 2),
    "wb": (4, 2), "filters": (2, 2, 3, 3), "flat": (2, 9), "biases": (2,), "pooled": (2, 2, 1, 1),
    "patches": (9, 8),
}  # fmt: skip
ARGUMENTS = {name: _normal(size=shape) for name, shape in _SHAPES.items()} | {
    "a": 0.3,
    "k": 2,
    "y": np.array([1, 2, 3, 1, 2, 3, 1]),
    "p": special.softmax(_normal(size=(7, 3)), -1),
    "wanted": np.eye(3)[[0, 1, 2, 0, 1, 2, 0]],
    "mask": np.tri(7, 3, -1),
    "shares": np.linspace(0.05, 0.95, 7),
    "pairs": np.linspace(0.05, 0.95, 6).reshape(3, 2),
    "weights": np.array([2.0, 0, 1, 3]),
}

# Exports that are audited in tests of their own, since no oracle gives their results. * is all.
ELSEWHERE = {
    "Check": "w_ithin",
    "Data": "*",
    "Grad": "*",
    "NN": "d_ropout!",
    "Plot": "*",
    "Svg": "*",
    "Weights": "s_hapes s_ave l_oad",
}
