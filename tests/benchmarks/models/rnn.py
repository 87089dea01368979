import torch
from twins import noise, train

N, B, T, D = 256, 32, 100, 32
inputs = noise((N, T, 8), 3)
wanted = inputs[:, -5:, 0].sum(1)
U, W, out = [
    w.requires_grad_()
    for w in (0.5 * noise((8, D), 5), 0.3 * noise((D, D), 6), 0.3 * noise((D,), 7))
]


def loss_at(step):
    batch = (step * B + torch.arange(B)) % N
    h = torch.zeros(B, D)
    for x in inputs[batch].unbind(1):
        h = torch.tanh(x @ U + h @ W)
    return ((wanted[batch] - h @ out) ** 2).mean()


train([U, W, out], loss_at, 0.0001)
