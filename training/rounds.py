"""The passes over the data, and the loss."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from memlens.judging.models.tokens import PairTokenizer, batches
from memlens.judging.questions import columns
from memlens.runtime.parallel import CORES
from training import derived
from training.adapter import Adapted
from training.examples import DATA, LABELLED, Example, examples

BATCH_TOKENS = 560


class Round(NamedTuple):
    # The share that is read of each lot of files. A file's name opens with its lot.
    shares: dict[int, float]
    # The learning rate after a tenth of the round, and at its end.
    rates: tuple[float, float]
    extras: tuple[Callable[[Random], Iterable[Example]], ...] = ()


ROUNDS = (
    Round({1: 1}, (5e-4, 4e-4)),
    Round({1: 0.15, 2: 1}, (5e-4, 3.5e-4)),
    Round({1: 0.4, 2: 0.5, 3: 1}, (4e-4, 0), (derived.bystanders,)),
    Round(
        {1: 0.1, 2: 0.12, 3: 0.14, 4: 1},
        (2.5e-4, 0),
        (derived.retitled, derived.conflicts, derived.lasting),
    ),
    Round({1: 0.1, 2: 0.1, 3: 0.1, 4: 0.2, 5: 1}, (4e-4, 3e-4), (derived.neighbours,)),
    Round({1: 0.2, 2: 0.2, 3: 0.25, 4: 0.4, 5: 0.5}, (3e-4, 0), (derived.neighbours,)),
    Round({1: 0.08, 2: 0.06, 3: 0.1, 4: 0.5, 5: 0.1}, (2e-4, 0), (derived.support,)),
)


def files(lot: int) -> list[Path]:
    tuning = LABELLED.glob("*-tuning.jsonl") if lot == 1 else ()
    return sorted([*DATA.glob(f"*/{lot}-*.txt"), *tuning])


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
    each_loss = []
    for row, (question, _, answers) in zip(scores, labelled, strict=True):
        right = [question._fields.index(answer) for answer in answers.split()]
        each_loss.append(-row[columns(question)].log_softmax(0)[right].logsumexp(0))
    return torch.stack(each_loss)
