"""Writes pytorch.json, the figures for test_against_pytorch.py. It needs `torch` installed.

Each case has code that uses the arrays by name, and the same in PyTorch. The gradients are those of
the sum of the result's items, each times the cosine of its position from 1.
"""

import json
from pathlib import Path

import torch
from torch.nn import functional as f


def attend(heads, mask=None):
    def call(Q, K, V):
        d = Q.shape[-1] // heads
        q, k, v = (it.unflatten(-1, (-1, d)).transpose(-2, -3) for it in (Q, K, V))
        means = f.scaled_dot_product_attention(q, k, v, mask, enable_gqa=True)
        return means.transpose(-2, -3).flatten(-2)

    return call


def dense(X, W):
    return f.linear(X, W[:-1].T, W[-1])


def layer_norm(X, G, B):
    return f.layer_norm(X, G.shape, G, B)


def loss(labels):
    return lambda S: f.cross_entropy(S.reshape(-1, S.shape[-1]), torch.tensor(labels) - 1)


def conv(stride, pad):
    return lambda X, K, B: f.conv2d(X, K, B, stride, pad)


CAUSAL = torch.ones(3, 3).tril().bool()
ONE_BLIND = torch.tensor([[1, 0, 1], [0, 0, 0]]).bool()
CASES = [
    ("X nn:d_ense W", dense, {"X": [3], "W": [4, 2]}),
    ("X nn:d_ense W", dense, {"X": [2, 2, 3], "W": [4, 2]}),
    ("(G, B) nm:l_ayer X", layer_norm, {"X": [4], "G": [4], "B": [4]}),
    ("(G, B) nm:l_ayer X", layer_norm, {"X": [2, 2, 3], "G": [3], "B": [3]}),
    ("G nm:r_ms X", lambda X, G: f.rms_norm(X, G.shape, G, 1e-5), {"X": [2, 2, 3], "G": [3]}),
    ("2 nn:l_ogitLoss S", loss([2]), {"S": [3]}),
    ("(2 2 r_eshape 3 1 1 2) nn:l_ogitLoss S", loss([3, 1, 1, 2]), {"S": [2, 2, 3]}),
    ("(2, 1.0) at:a_ttend (Q, K, V)", attend(2), {"Q": [2, 4], "K": [3, 4], "V": [3, 4]}),
    (
        "(4, at:c_ausal 3) at:a_ttend (Q, K, V)",
        attend(4, CAUSAL),
        {"Q": [2, 3, 8], "K": [2, 3, 4], "V": [2, 3, 4]},
    ),
    (
        "(2, 2 3 r_eshape 1 0 1 0 0 0) at:a_ttend (Q, K, V)",
        attend(2, ONE_BLIND),
        {"Q": [2, 4], "K": [3, 2], "V": [3, 2]},
    ),
    ("(K, B, 1, 0) cv:l_ayer X", conv(1, 0), {"X": [2, 3, 4], "K": [3, 2, 2, 3], "B": [3]}),
    ("(K, B, 2, 1) cv:l_ayer X", conv(2, 1), {"X": [2, 2, 5, 4], "K": [2, 2, 3, 3], "B": [2]}),
    ("(K, B, 3, 2) cv:l_ayer X", conv(3, 2), {"X": [1, 2, 4], "K": [2, 1, 1, 1], "B": [2]}),
    ("2 cv:m_axPool X", lambda X: f.max_pool2d(X, 2), {"X": [2, 1, 5, 4]}),
    ("2 cv:m_axPool X m_in 0.0", lambda X: f.max_pool2d(X.clamp(max=0), 2), {"X": [1, 4, 4]}),
    ("3 cv:m_eanPool X", lambda X: f.avg_pool2d(X, 3), {"X": [2, 4, 7]}),
]


def figures(code, function, shapes):
    arrays = {
        name: torch.randn(shape, dtype=torch.float64).round(decimals=2).requires_grad_()
        for name, shape in shapes.items()
    }
    value = function(**arrays)
    (value.flatten() @ torch.arange(1, value.numel() + 1, dtype=torch.float64).cos()).backward()
    return {
        "code": code,
        "arrays": {name: it.tolist() for name, it in arrays.items()},
        "value": value.tolist(),
        "gradients": [it.grad.tolist() for it in arrays.values()],
    }


if __name__ == "__main__":
    torch.manual_seed(1)
    lines = ",\n".join(json.dumps(figures(*case)) for case in CASES)
    Path(__file__).with_name("pytorch.json").write_text(f"[\n{lines}\n]\n")
