import numpy as np


def noise(shape, seed):
    i = np.arange(1, np.prod(shape) + 1)
    return (i % 4099 * (i + seed) % 1009 / 1009 - 0.5).reshape(shape)


def forward(A, B):
    H = np.tanh(X @ A[:-1] + A[-1])
    z = H @ B[:-1] + B[-1]
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return H, e / e.sum(axis=1, keepdims=True)


n = 1500
X, Y = noise((256, 64), 3), np.eye(10)[np.arange(1, 257) % 10]
A, B = 0.2 * noise((65, 128), 5), 0.2 * noise((129, 10), 7)
for _ in range(n):
    H, P = forward(A, B)
    E = (P - Y) / 256
    G = (E @ B[:-1].T) * (1 - H * H)
    A, B = (
        A - 0.02 * np.vstack([X.T @ G, G.sum(axis=0)]),
        B - 0.02 * np.vstack([H.T @ E, E.sum(axis=0)]),
    )
print(round(1e4 * -(Y * np.log(forward(A, B)[1])).sum() / 256))
