"""The three programs of this folder, with gradients by the autograd package. Name one to run it."""

import sys

import autograd.numpy as np
from autograd import grad


def noise(shape, seed):
    i = np.arange(1, np.prod(shape) + 1)
    return (i % 4099 * (i + seed) % 1009 / 1009 - 0.5).reshape(shape)


def descended(loss, point, steps, rate):
    """The loss after so many steps of gradient descent."""
    slopes = grad(loss)
    for _ in range(steps):
        point = tuple(part - rate * slope for part, slope in zip(point, slopes(point)))
    return loss(point)


def mlp():
    X, Y = noise((256, 64), 3), np.eye(10)[np.arange(1, 257) % 10]

    def loss(point):
        A, B = point
        z = np.dot(np.tanh(np.dot(X, A[:-1]) + A[-1]), B[:-1]) + B[-1]
        z = z - np.max(z, axis=1, keepdims=True)
        return -np.sum(Y * (z - np.log(np.sum(np.exp(z), axis=1, keepdims=True)))) / 256

    return 1e4 * descended(loss, (0.2 * noise((65, 128), 5), 0.2 * noise((129, 10), 7)), 1500, 0.02)


def tiny():
    X, Y, A, B = (noise((16, 16), seed) for seed in (3, 5, 7, 11))

    def loss(point):
        E = np.dot(np.tanh(np.dot(X, point[0])), point[1]) - Y
        return 0.5 * np.sum(E * E)

    return 1e5 * descended(loss, (A, B), 20000, 0.002)


def embedding():
    words, targets = (np.arange(1, 16001) * 7919 % 499).reshape(2000, 8), noise((2000,), 3)

    def loss(point):
        E, w = point
        return np.sum((np.dot(np.tanh(np.sum(E[words], axis=1)), w) - targets) ** 2)

    return 1e3 * descended(loss, (0.2 * noise((499, 16), 5), noise((16,), 7)), 300, 0.0002)


print(round({"mlp": mlp, "tiny": tiny, "embedding": embedding}[sys.argv[1]]()))
