"""DeBERTa-v3 as a function of its weights, for training and for export alike.

`transformers` cannot be installed beside the `tokenizers` that memlens needs.
"""

import math
from collections.abc import Callable, Mapping

import torch
from torch import Tensor
from torch.nn.functional import gelu, layer_norm

LAYERS, HEADS, WIDTH = 12, 12, 768
# Distances of up to half this are exact, and longer ones share buckets.
BUCKETS, FARTHEST = 256, 511

# Multiplies states by the matrix of a name, and adds its bias.
Dense = Callable[[str, Tensor], Tensor]


def scores(
    weights: Mapping[str, Tensor],
    dense: Dense,
    positions: Callable[[str, slice], Tensor],
    vectors: Tensor,
    mask: Tensor,
) -> Tensor:
    """A score for each answer. `positions` gives rows of the distances' table, projected."""

    def norm(name: str, states: Tensor) -> Tensor:
        scale, shift = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return layer_norm(states, (WIDTH,), scale, shift, 1e-7)

    length = vectors.size(1)
    near, places = slice(BUCKETS - length, BUCKETS + length), _distances(length) + length
    padding = (mask[:, None, None, :] - 1.0) * 1e4
    states = norm("deberta.embeddings", vectors)
    for number in range(LAYERS):
        at = f"deberta.encoder.layer.{number}"
        # Of the last layer, only the first token's state is read.
        asking, own = (states, places) if number < LAYERS - 1 else (states[:, :1], places[:1])
        query, key, value = (f"{at}.attention.self.{x}_proj" for x in ("query", "key", "value"))
        queries, keys = _by_head(dense(query, asking)), _by_head(dense(key, states))
        attention = (
            queries @ keys.transpose(2, 3)
            + _by_distance(queries, positions(key, near), own)
            + _by_distance(keys, positions(query, near), own.T).transpose(2, 3)
        ) / (3 * WIDTH / HEADS) ** 0.5
        read = (attention + padding).softmax(-1) @ _by_head(dense(value, states))
        read = dense(f"{at}.attention.output.dense", read.transpose(1, 2).flatten(2))
        states = norm(f"{at}.attention.output", read + asking)
        wide = gelu(dense(f"{at}.intermediate.dense", states))
        states = norm(f"{at}.output", dense(f"{at}.output.dense", wide) + states)
    return dense("head", gelu(dense("pooler.dense", states[:, 0])))


def distance_table(weights: Mapping[str, Tensor]) -> Tensor:
    scale, shift = (weights[f"deberta.encoder.LayerNorm.{part}"] for part in ("weight", "bias"))
    table = weights["deberta.encoder.rel_embeddings.weight"]
    return layer_norm(table, (WIDTH,), scale, shift, 1e-7)


def _by_head(states: Tensor) -> Tensor:
    return states.reshape(states.size(0), -1, HEADS, WIDTH // HEADS).transpose(1, 2)


def _by_distance(tokens: Tensor, rows: Tensor, places: Tensor) -> Tensor:
    every = tokens @ rows.reshape(-1, HEADS, WIDTH // HEADS).permute(1, 2, 0)
    return every.gather(3, places.expand(every.size(0), HEADS, -1, -1))


def _distances(length: int) -> Tensor:
    exact, order = BUCKETS // 2, torch.arange(length)
    distance = (order[:, None] - order).float()
    far = (distance.abs().clamp(min=exact) / exact).log() / math.log(FARTHEST / exact)
    bucket = ((far * (exact - 1)).ceil() + exact) * distance.sign()
    return torch.where(distance.abs() <= exact, distance, bucket).long()
