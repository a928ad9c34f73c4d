"""Trains the sorter from nothing, and replaces the adapter that the package ships for it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import numpy as np
import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import (
    dropout,
    gelu,
    layer_norm,
    linear,
    normalize,
    scaled_dot_product_attention,
)
from tqdm import tqdm

from memlens.judging.local_models import EMBEDDING
from memlens.judging.models.download import SORTER_ADAPTER, publishers_files
from memlens.judging.models.encoder import LONGEST_TOKENS
from memlens.judging.models.tokens import batches, padded, within_limit
from memlens.judging.questions import Sort, TextPair
from memlens.runtime.progress import silent
from training.examples import DATA, blocks, marked

LAYERS, HEADS, WIDTH, RANK = 6, 12, 384, 32
TEMPERATURES = [tenths / 10 for tenths in range(5, 31)]
PASSES, BATCH_TOKENS, DROPOUT = 3, 700, 0.1
# The learning rates of the head, which reads a unit vector, and of the adapter.
RATES = 3e-2, 6e-4
_SORTS = {"F": "fact", "R": "rule", "S": "status", "W": "log", "T": "plan", "J": "junk"}
# The reader's coarser labels leave a choice.
_KINDS = {"L": "fact rule", "P": "status log plan", "J": "junk"}


class Labelled(NamedTuple):
    texts: TextPair
    # Any of these is right.
    answers: str


class Sorter:
    """BERT with a low-rank adapter on each matrix, and a head."""

    def __init__(self, checkpoint: Path, vocabulary: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(vocabulary))
        self._tokenizer.padding = self._tokenizer.truncation = None
        self._base = load_file(checkpoint)
        self.learned = {
            "classifier.weight": torch.zeros(len(Sort._fields), WIDTH),
            "classifier.bias": torch.zeros(len(Sort._fields)),
        }
        for name, matrix in sorted(self._base.items()):
            if matrix.dim() == 2 and name.startswith("encoder."):
                (outputs, inputs), at = matrix.shape, name.removesuffix(".weight")
                self.learned[f"{at}.down"] = torch.randn(RANK, inputs) / inputs**0.5
                self.learned[f"{at}.up"] = torch.zeros(outputs, RANK)
        for weight in self.learned.values():
            weight.requires_grad_()

    def batched(self, examples: Sequence[Labelled]) -> Iterator[tuple[list[Labelled], Tensor]]:
        """Examples of like length, with their tokens, the tokens' types and a mask."""
        encodings = self._tokenizer.compile().encode_batch([example.texts for example in examples])
        ids, types = zip(*(within_limit(e, LONGEST_TOKENS) for e in encodings), strict=True)
        for batch in batches(ids, BATCH_TOKENS):
            tokens, mask = padded([ids[n] for n in batch])
            inputs = np.stack([tokens, padded([types[n] for n in batch])[0], mask.astype(np.int64)])
            yield [examples[n] for n in batch], torch.from_numpy(inputs)

    def scores(self, inputs: Tensor) -> Tensor:
        tokens, types, mask = inputs
        places = torch.arange(tokens.size(1))
        tables = {"word": tokens, "token_type": types, "position": places}
        rows = [self._base[f"embeddings.{x}_embeddings.weight"][at] for x, at in tables.items()]
        states = self._norm("embeddings", rows[0] + rows[1] + rows[2])
        for at in (f"encoder.layer.{number}" for number in range(LAYERS)):
            query, key, value = (
                self._dense(f"{at}.attention.self.{x}", states)
                .unflatten(2, (HEADS, -1))
                .transpose(1, 2)
                for x in ("query", "key", "value")
            )
            read = scaled_dot_product_attention(query, key, value, mask[:, None, None].bool())
            read = self._dense(f"{at}.attention.output.dense", read.transpose(1, 2).flatten(2))
            states = self._norm(f"{at}.attention.output", _thinned(read) + states)
            wide = gelu(self._dense(f"{at}.intermediate.dense", states))
            added = _thinned(self._dense(f"{at}.output.dense", wide))
            states = self._norm(f"{at}.output", added + states)
        pooled = normalize((states * mask[:, :, None]).sum(1))
        return linear(pooled, self.learned["classifier.weight"], self.learned["classifier.bias"])

    def _dense(self, name: str, states: Tensor) -> Tensor:
        added = linear(linear(states, self.learned[f"{name}.down"]), self.learned[f"{name}.up"])
        return linear(states, self._base[f"{name}.weight"], self._base[f"{name}.bias"]) + added

    def _norm(self, name: str, states: Tensor) -> Tensor:
        scale, shift = (self._base[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return layer_norm(states, (WIDTH,), scale, shift, 1e-12)


def _thinned(states: Tensor) -> Tensor:
    return dropout(states, DROPOUT, torch.is_grad_enabled())


def _parted(text: str) -> TextPair:
    headings, _, entry = text.rpartition(" > ")
    return entry.replace("`", ""), headings


def labelled(held_out: bool) -> list[Labelled]:
    def rows(folder: str) -> list[tuple[str, str]]:
        files = sorted(DATA.glob(f"{folder}/*.txt"))
        return [row for file in files for block in blocks(file, held_out) for row in marked(block)]

    entries = marked([entry for number, entry in rows("folders") if number.isdecimal()])
    coarse = [row for row in [*rows("kinds"), *entries] if not row[1].startswith("User said:")]
    return [
        *(Labelled(_parted(text), _SORTS[mark]) for mark, text in rows("sorts")),
        *(Labelled(_parted(text), _KINDS[mark]) for mark, text in coarse),
    ]


def losses(scores: Tensor, examples: list[Labelled]) -> Tensor:
    right = torch.tensor([[sort in e.answers.split() for sort in Sort._fields] for e in examples])
    return -scores.log_softmax(1).masked_fill(~right, -torch.inf).logsumexp(1)


def train(model: Sorter) -> None:
    examples, random = labelled(held_out=False), Random(0)
    steps = []
    for _ in range(PASSES):
        random.shuffle(examples)
        own = list(model.batched(examples))
        steps += random.sample(own, len(own))
    weights = list(model.learned.values())
    optimiser = torch.optim.AdamW([{"params": weights[:2]}, {"params": weights[2:]}])
    for step, (batch, inputs) in enumerate(tqdm(steps, mininterval=20)):
        share = float(np.interp((step + 1) / len(steps), (0, 0.06, 1), (0, 1, 0)))
        for group, rate in zip(optimiser.param_groups, RATES, strict=True):
            group["lr"] = share * rate
        torch.autograd.backward(losses(model.scores(inputs), batch).sum() / 32)
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        optimiser.zero_grad()


@torch.no_grad()
def calibrate(model: Sorter) -> str:
    """Scales the scores so that, on the held-out examples, they are chances."""
    steps = list(model.batched(labelled(held_out=True)))
    examples = [example for batch, _ in steps for example in batch]
    scores = torch.cat([model.scores(inputs) for _, inputs in steps])
    _, best = min((float(losses(scores / scale, examples).sum()), scale) for scale in TEMPERATURES)
    for part in ("weight", "bias"):
        model.learned[f"classifier.{part}"] /= best
    chosen = (Sort._fields[number] for number in scores.argmax(1).tolist())
    right = sum(sort in e.answers.split() for sort, e in zip(chosen, examples, strict=True))
    return f"Right on {right} of {len(examples)} held-out examples. Temperature: {best}"


if __name__ == "__main__":
    _, vocabulary, checkpoint = publishers_files(EMBEDDING, silent)
    torch.manual_seed(0)
    sorter = Sorter(checkpoint, vocabulary)
    train(sorter)
    click.echo(calibrate(sorter))
    save_file({name: w.detach().half() for name, w in sorter.learned.items()}, SORTER_ADAPTER)
