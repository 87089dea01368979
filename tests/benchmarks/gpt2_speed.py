"""Times a forward pass of examples/GPT2.xtl against one written directly in float64 NumPy.

Run it as `python tests/benchmarks/gpt2_speed.py [TOKENS ...]`. It downloads distilgpt2 once.
"""

import runpy
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np

TARGET, ROUNDS = 1.3, 9


def layer_norm(x, gain, bias):
    centred = x - x.mean(axis=-1, keepdims=True)
    return gain * centred / np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + 1e-5) + bias


def dense(x, layer):
    return x @ layer[:-1] + layer[-1]


def forward(model, ids):
    """The logits at every place, and each layer's attention weights. Ids count from 0."""
    n, attention = len(ids), []
    tokens, places, blocks, norm = model
    x, mask = tokens[ids] + places[:n], -1e9 * (1 - np.tri(n))
    for heads, norm1, qkv, merge, norm2, up, down in blocks:
        q, k, v = dense(layer_norm(x, *norm1), qkv).reshape(n, 3, heads, -1).transpose(1, 2, 0, 3)
        scores = q @ k.transpose(0, 2, 1) / np.sqrt(q.shape[-1]) + mask
        weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
        weights /= weights.sum(axis=-1, keepdims=True)
        attention.append(weights)
        x = x + dense((weights @ v).transpose(1, 0, 2).reshape(n, -1), merge)
        h = dense(layer_norm(x, *norm2), up)
        h = 0.5 * h * (1 + np.tanh(np.sqrt(2 / np.pi) * (h + 0.044715 * h * h * h)))
        x = x + dense(h, down)
    return layer_norm(x, *norm) @ tokens.T, attention


def seconds(function, *arguments):
    start = perf_counter()
    function(*arguments)
    return perf_counter() - start


def main():
    gpt2 = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "gpt2.py"))
    session = gpt2["loaded"](gpt2["DEFAULT_MODEL"])
    model, logits = session["model"], session["g:l_ogits"]
    ratios = []
    for n in map(int, sys.argv[1:] or ["10", "128"]):
        ids = np.random.default_rng(1).integers(len(model[0]), size=n)
        np.testing.assert_allclose(logits((model, n), ids + 1), forward(model, ids)[0], atol=1e-8)
        pairs = [
            (seconds(logits, (model, n), ids + 1), seconds(forward, model, ids))
            for _ in range(ROUNDS)
        ]
        ours, theirs = map(median, zip(*pairs, strict=True))
        ratios.append(ours / theirs)
        print(f"{n} tokens: X_eTaL {ours:.3f} s, NumPy {theirs:.3f} s, ratio {ratios[-1]:.2f}")
    return 0 if max(ratios) <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
