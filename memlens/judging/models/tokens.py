"""Turns texts into batches of tokens for the models."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

# The reader's table of distances goes no further.
MOST_TOKENS = 256
SHARE_OF_THE_SECOND = 3 / 8


class PairTokenizer:
    def __init__(self, file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(file)).compile()

    def encode(self, pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
        encodings = self._tokenizer.encode_batch(list(pairs))
        return [within_limit(pair, MOST_TOKENS)[0] for pair in encodings]


def within_limit(encoding: Any, most: int) -> tuple[list[int], list[int]]:
    """The tokens and their types. Each text of a pair keeps its start and its end mark."""

    def cut(text: list[int], room: int) -> list[int]:
        return text[:-1][: room - 1] + text[-1:]

    ids, length = list(encoding.ids), list(encoding.type_ids).count(0)
    second = cut(ids[length:], max(int(most * SHARE_OF_THE_SECOND), most - length))
    first = cut(ids[:length], most - len(second))
    return first + second, [0] * len(first) + [1] * len(second)


def batches(encoded: Sequence[list[int]], tokens: int) -> Iterator[list[int]]:
    """The numbers of inputs of like length, with at most so many tokens once they are padded."""
    batch: list[int] = []
    for number in sorted(range(len(encoded)), key=lambda number: len(encoded[number])):
        if batch and len(encoded[number]) * (len(batch) + 1) > tokens:
            yield batch
            batch = []
        batch.append(number)
    if batch:
        yield batch


def padded(rows: Sequence[list[int]]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """The tokens, and 1 wherever one is no padding."""
    longest = max(map(len, rows))
    ids = np.array([row + [0] * (longest - len(row)) for row in rows], np.int64)
    return ids, (np.arange(longest) < [[len(row)] for row in rows]).astype(np.float32)
