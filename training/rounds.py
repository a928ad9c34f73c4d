"""The passes over the data, and the loss."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from memlens.meaning.questions import columns
from memlens.models.tokens import PairTokenizer, batches
from memlens.parallel import CORES
from training import derived
from training.adapter import Adapted
from training.examples import DATA, LABELLED, Example, examples

BATCH_TOKENS = 560


class Round(NamedTuple):
    # The share that is read of each lot of files.
    shares: dict[str, float]
    # The learning rate after a tenth of the round, and at its end.
    rates: tuple[float, float]
    extras: tuple[Callable[[Random], Iterable[Example]], ...] = ()


ROUNDS = (
    Round({"first": 1}, (5e-4, 4e-4)),
    Round({"first": 0.15, "main": 1}, (5e-4, 3.5e-4)),
    Round({"first": 0.4, "main": 0.5, "later": 1}, (4e-4, 0), (derived.bystanders,)),
    Round(
        {"first": 0.1, "main": 0.12, "later": 0.14, "last": 1},
        (2.5e-4, 0),
        (derived.retitled, derived.conflicts, derived.lasting),
    ),
)


def files(lot: str) -> list[Path]:
    lots = {name: {*DATA.glob(f"*/{name}-*.txt")} for name in ("first", "later", "last")}
    lots["main"] = {*DATA.glob("*/*.txt")}.difference(*lots.values())
    lots["first"] |= {*LABELLED.glob("*-tuning.jsonl")}
    return sorted(lots[lot])


def train(model: Adapted, tokenizer: PairTokenizer, number: int) -> None:
    own, random = ROUNDS[number], Random(number)
    chosen = [
        example
        for lot, share in own.shares.items()
        for file in files(lot)
        for example in examples(file, random)
        if random.random() < share
    ]
    chosen += [example for derive in own.extras for example in derive(random)]
    # The embedding model, which picks the hard examples, leaves only one thread in use.
    torch.set_num_threads(CORES)
    random.shuffle(chosen)
    encoded = tokenizer.encode([example.texts for example in chosen])
    steps = list(batches(encoded, BATCH_TOKENS))
    random.shuffle(steps)
    weights = list(model.learned.values())
    optimiser = torch.optim.AdamW(weights, betas=(0.9, 0.99))
    for step, batch in enumerate(tqdm(steps, f"Round {number + 1}", mininterval=20)):
        rate = np.interp((step + 1) / len(steps), (0, 0.1, 1), (0, *own.rates))
        optimiser.param_groups[0]["lr"] = float(rate)
        scores = model.scores([encoded[n] for n in batch])
        # Divided by a constant, so that a long example counts as much as a short one.
        torch.autograd.backward(losses(scores, [chosen[n] for n in batch]).sum() / 16)
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        optimiser.zero_grad()


def losses(scores: Tensor, labelled: Sequence[Example]) -> Tensor:
    """For each example, how unlikely its right answers are, taken together."""
    found = []
    for row, (question, _, answers) in zip(scores, labelled, strict=True):
        right = [question._fields.index(answer) for answer in answers.split()]
        found.append(-row[columns(question)].log_softmax(0)[right].logsumexp(0))
    return torch.stack(found)
