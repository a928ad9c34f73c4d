"""The base model with a low-rank adapter, and one head for all the reader's questions."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import linear

from memlens.judging.models.tokens import padded
from memlens.judging.questions import QUESTIONS
from training import network

RANK, SCALE = 16, 2.0
# The lowest layers are left as they are, which saves an eighth of the training time.
FIRST_ADAPTED = 3
# Each answer starts as the base model's entailment (0) or contradiction (2), or else as neutral.
_STARTS = {"same": 0, "more": 0, "conflict": 2, "full": 0, "none": 2, "gives": 0, "other": 2}


class Adapted:
    def __init__(self, checkpoint: Path) -> None:
        self.base = {name: tensor.float() for name, tensor in load_file(checkpoint).items()}
        self._distances = network.distance_table(self.base)
        rows = [_STARTS.get(answer, 1) for question in QUESTIONS for answer in question._fields]
        self.learned = {f"head.{x}": self.base[f"classifier.{x}"][rows] for x in ("weight", "bias")}
        layers = tuple(f"deberta.encoder.layer.{n}." for n in range(FIRST_ADAPTED, network.LAYERS))
        for name, matrix in sorted(self.base.items()):
            if matrix.dim() == 2 and name.startswith((*layers, "pooler.")):
                (outputs, inputs), at = matrix.shape, name.removesuffix(".weight")
                self.learned[f"{at}.down"] = torch.randn(RANK, inputs) / (3 * inputs) ** 0.5
                self.learned[f"{at}.up"] = torch.zeros(outputs, RANK)
        for weight in self.learned.values():
            weight.requires_grad_()

    def scores(self, rows: Sequence[list[int]]) -> Tensor:
        ids, mask = map(torch.from_numpy, padded(rows))
        vectors = self.base["deberta.embeddings.word_embeddings.weight"][ids]
        return network.scores(self.base, self._dense, self._positions, vectors, mask)

    def _positions(self, name: str, near: slice) -> Tensor:
        return self._dense(name, self._distances[near])

    def _dense(self, name: str, states: Tensor) -> Tensor:
        weights = self.learned if name == "head" else self.base
        output = linear(states, weights[f"{name}.weight"], weights[f"{name}.bias"])
        if f"{name}.up" in self.learned:
            down, up = (self.learned[f"{name}.{part}"] for part in ("down", "up"))
            output = output + linear(linear(states, down), up * SCALE)
        return output
