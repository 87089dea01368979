"""What the PyTorch twins share: the same starting weights as the X_eTaL programs, and the loop."""

import sys

import numpy as np
import torch


def noise(shape, seed):
    i = np.arange(1, np.prod(shape) + 1)
    return torch.tensor(
        (i % 4099 * (i + seed) % 1009 / 1009 - 0.5).reshape(shape), dtype=torch.float32
    )


def loaded(module, w):
    """The module with X_eTaL's weights, whose last row is the bias."""
    module.weight.data, module.bias.data = (
        w[:-1].T.reshape(module.weight.shape).contiguous(),
        w[-1].clone(),
    )
    return module


def linear(inputs, outputs, scale, seed):
    return loaded(torch.nn.Linear(inputs, outputs), scale * noise((inputs + 1, outputs), seed))


def train(parts, loss_at, rate):
    weights = [
        w
        for part in parts
        for w in (part.parameters() if isinstance(part, torch.nn.Module) else [part])
    ]
    adam = torch.optim.Adam(weights, rate)
    for step in range(int(sys.argv[1])):
        loss = loss_at(step)
        adam.zero_grad()
        loss.backward()
        adam.step()
    print(round(1000 * loss.item()))
