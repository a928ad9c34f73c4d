"""Runs a text encoder: one vector for a text, or a classifier's scores for a pair."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from memlens.judging.models.bert import HEAD_FILE
from memlens.judging.models.tokens import batches, within_limit
from memlens.runtime.parallel import CORES, in_parallel

Vectors = NDArray[np.float32]

LONGEST_TOKENS = 160
# Larger batches have more padding, and leave a core idle for longer at the end.
SMALLEST_BATCH, BATCH_TOKENS = 32, 256


class Encoder:
    def __init__(self, folder: Path) -> None:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._model = ctranslate2.Encoder(str(folder), inter_threads=CORES, intra_threads=1)
        self._head = dict(np.load(folder / HEAD_FILE)) if (folder / HEAD_FILE).exists() else {}

    def embed(self, texts: Sequence[str | tuple[str, str]], pulse: Callable[[], None]) -> Vectors:
        """A unit vector for each text."""
        rows: dict[int, Vectors] = {}
        for batch, output in self._run(texts, pulse):
            states = np.asarray(output.last_hidden_state)
            for state, (number, length) in zip(states, batch, strict=True):
                mean = state[:length].mean(axis=0)
                rows[number] = mean / np.linalg.norm(mean)
        return np.array([rows[number] for number in range(len(texts))])

    def classify(self, pairs: Sequence[tuple[str, str]], pulse: Callable[[], None]) -> Vectors:
        """The classifier's logits for each pair."""
        logits = np.zeros((len(pairs), len(self._head["bias"])), np.float32)
        for batch, output in self._run(pairs, pulse):
            pooled = np.asarray(output.pooler_output)
            logits[[number for number, _ in batch]] = pooled @ self._head["weight"].T
        return np.asarray(logits + self._head["bias"])

    def sort(self, pairs: Sequence[tuple[str, str]], pulse: Callable[[], None]) -> Vectors:
        """The logits of a head that reads each pair's unit vector."""
        return np.asarray(self.embed(pairs, pulse) @ self._head["weight"].T + self._head["bias"])

    def _run(
        self, inputs: Sequence[str | tuple[str, str]], pulse: Callable[[], None]
    ) -> Iterator[tuple[list[tuple[int, int]], Any]]:
        """Batches of inputs of like length, as (number, tokens), each with the model's output."""
        encodings = self._tokenizer.encode_batch(list(inputs))
        encoded = [within_limit(encoding, LONGEST_TOKENS) for encoding in encodings]

        def forward(batch: list[tuple[int, int]]) -> tuple[list[tuple[int, int]], Any]:
            ids, types = zip(*(encoded[number] for number, _ in batch), strict=True)
            return batch, self._model.forward_batch(list(ids), token_type_ids=list(types))

        # A batch to each core is quicker than all cores on one batch.
        for done in in_parallel(forward, _batches([ids for ids, _ in encoded]), CORES):
            pulse()
            yield done


def _batches(ids: list[list[int]]) -> Iterator[list[tuple[int, int]]]:
    # A few inputs are shared out too, so that no core is idle.
    most = min(BATCH_TOKENS, max(SMALLEST_BATCH, max(map(len, ids)) * -(-len(ids) // CORES)))
    return ([(number, len(ids[number])) for number in batch] for batch in batches(ids, most))
