"""A small Llama in plain PyTorch, with random weights."""

import torch  # type: ignore[import]
from torch import Tensor, nn
from torch.nn import functional  # type: ignore[import]

LAYERS, WIDTH, HEADS, HIDDEN, VOCABULARY, MOST_TOKENS = 4, 2048, 16, 5632, 32000, 1024
HEAD_WIDTH = WIDTH // HEADS


class RMSNorm(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(WIDTH))

    def forward(self, x: Tensor) -> Tensor:
        wide = x.float()
        wide = wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)
        return self.weight * wide.to(x.dtype)


class Rotary(nn.Module):  # type: ignore[misc]
    def forward(self, x: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        low, high = x.chunk(2, -1)
        return x * cos + torch.cat((-high, low), -1) * sin


class Attention(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.out = (
            nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(4)
        )
        self.rotary = Rotary()
        self.cache: Tensor | None = None

    def forward(self, x: Tensor, places: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        q, k, v = (
            part(x).unflatten(-1, (HEADS, HEAD_WIDTH)).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        q, k = self.rotary(q, cos, sin), self.rotary(k, cos, sin)
        mask = None
        if self.cache is not None:
            k = self.cache[0].index_copy_(2, places, k)
            v = self.cache[1].index_copy_(2, places, v)
            mask = torch.arange(MOST_TOKENS, device=x.device) <= places[:, None]
        mixed = functional.scaled_dot_product_attention(q, k, v, mask, is_causal=mask is None)
        return self.out(mixed.transpose(1, 2).flatten(2))


class FeedForward(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.gate, self.up = (nn.Linear(WIDTH, HIDDEN, bias=False) for _ in range(2))
        self.down = nn.Linear(HIDDEN, WIDTH, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return self.down(functional.silu(self.gate(x)) * self.up(x))


class Layer(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.attention_norm, self.attention = RMSNorm(), Attention()
        self.feed_forward_norm, self.feed_forward = RMSNorm(), FeedForward()

    def forward(self, x: Tensor, places: Tensor, cos: Tensor, sin: Tensor) -> Tensor:
        x = x + self.attention(self.attention_norm(x), places, cos, sin)
        return x + self.feed_forward(self.feed_forward_norm(x))


class Llama(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(VOCABULARY, WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.norm = RMSNorm()
        self.head = nn.Linear(WIDTH, VOCABULARY, bias=False)
        rates = 10000 ** -(torch.arange(0, HEAD_WIDTH, 2) / HEAD_WIDTH)
        angles = torch.outer(torch.arange(MOST_TOKENS), rates).repeat(1, 2)
        self.register_buffer("cos", angles.cos())
        self.register_buffer("sin", angles.sin())

    def keep_keys_and_values(self, batch: int) -> None:
        for layer in self.layers:
            layer.attention.cache = self.cos.new_zeros(2, batch, HEADS, MOST_TOKENS, HEAD_WIDTH)

    def forward(self, tokens: Tensor, places: Tensor) -> Tensor:
        x, cos, sin = self.embedding(tokens), self.cos[places], self.sin[places]
        for layer in self.layers:
            x = layer(x, places, cos, sin)
        return self.head(self.norm(x))
