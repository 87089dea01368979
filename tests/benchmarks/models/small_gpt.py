import torch
import torch.nn.functional as F
from twins import linear, noise, train

V, T, D, H, B = 65, 16, 32, 4, 16
i = torch.arange(1, 100001)
text = (i % 13 * (i % 7) + i % 31) % V
tokens, places = (
    (0.07 * noise((V, D), 1)).requires_grad_(),
    (0.07 * noise((T, D), 2)).requires_grad_(),
)
sizes = [(D, 3 * D), (D, D), (D, 4 * D), (4 * D, D)]
blocks = [[linear(*size, 0.07, k + j) for j, size in enumerate(sizes)] for k in (10, 20, 30, 40)]
out = linear(D, V, 0.07, 3)


def loss_at(step):
    ids = text[(7919 * (step * B + torch.arange(1, B + 1)) % 99000)[:, None] + torch.arange(T + 1)]
    X = places + tokens[ids[:, :-1]]
    for qkv, merge, up, down in blocks:
        Q, K, W = qkv(F.layer_norm(X, (D,))).view(B, T, 3, H, D // H).permute(2, 0, 3, 1, 4)
        X = X + merge(
            F.scaled_dot_product_attention(Q, K, W, is_causal=True).transpose(1, 2).reshape(B, T, D)
        )
        X = X + down(F.gelu(up(F.layer_norm(X, (D,))), approximate="tanh"))
    return F.cross_entropy(out(F.layer_norm(X, (D,))).view(B * T, V), ids[:, 1:].reshape(-1))


train([tokens, places, out, *(layer for block in blocks for layer in block)], loss_at, 0.0001)
