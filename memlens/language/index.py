"""A keyword index, to shortlist texts before they are compared closely."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import islice

import numpy as np
from numpy.typing import NDArray

Documents = NDArray[np.int32]
Shares = NDArray[np.float64]


class WordIndex:
    """Numbered documents, each a set of stems."""

    def __init__(self, documents: Iterable[Collection[str]] = ()) -> None:
        postings: dict[str, list[int]] = defaultdict(list)
        size = 0
        for size, words in enumerate(documents, start=1):
            for word in words:
                postings[word].append(size - 1)
        self._hold({word: np.array(numbers, np.int32) for word, numbers in postings.items()}, size)

    @classmethod
    def of_postings(cls, postings: Mapping[str, Documents], size: int) -> "WordIndex":
        """`postings` lists, in order, the documents that hold each word."""
        index = cls()
        index._hold(postings, size)
        return index

    def _hold(self, postings: Mapping[str, Documents], size: int) -> None:
        self._postings, self._size = postings, size
        self._weights = {
            word: math.log(1 + (size + 1) / len(numbers)) for word, numbers in postings.items()
        }
        self._heaviest = math.log(2 + size)

    def frequency(self, word: str) -> int:
        return len(self._postings.get(word, ()))

    def weight(self, word: str) -> float:
        """A word's weight, higher if it is rare. One in no document weighs as the rarest do."""
        return self._weights.get(word, self._heaviest)

    def total(self, words: Iterable[str]) -> float:
        return math.fsum([self._weights.get(word, self._heaviest) for word in words])

    def coverage(self, wanted: Collection[str], held: Collection[str]) -> float:
        """The weighted share of `wanted` that is in `held`."""
        total = self.total(wanted)
        return self.total([word for word in wanted if word in held]) / total if total else 0.0

    def search(
        self,
        words: Collection[str],
        limit: int,
        allowed: Callable[[int], bool] | None = None,
        effort: int = 5_000,
    ) -> list[tuple[int, float]]:
        """The best documents, each with the weighted share of the words that it holds."""
        documents, shares = self.shares(words, effort)
        best = highest(shares, len(shares) if allowed else limit)
        hits = zip(documents[best].tolist(), shares[best].tolist(), strict=True)
        return list(islice((hit for hit in hits if allowed(hit[0])), limit) if allowed else hits)

    def shares(self, words: Collection[str], effort: int) -> tuple[Documents, Shares]:
        """In order, the documents that hold any of the words, and their weighted shares of them.

        Rare words go first, and the search ends after `effort` postings, so that a common word
        cannot turn many searches into an all-pairs comparison.
        """
        weights, total = self._weights, self.total(words)
        lists: list[Documents] = []
        shares = []
        for lightness, word in sorted([(-weights[w], w) for w in words if w in weights]):
            postings = self._postings[word][-effort:]
            lists.append(postings)
            shares.append(-lightness / total)
            if (effort := effort - len(postings)) <= 0:
                break
        if not lists:
            return np.zeros(0, np.int32), np.zeros(0)
        documents, each = np.concatenate(lists), np.array(shares).repeat(list(map(len, lists)))
        # A tally of every document is quicker than sorting, unless few of them were found.
        if len(documents) * 8 > self._size:
            tally = np.bincount(documents, each).astype(np.float64, copy=False)
            held = (tally > 0).nonzero()[0]
            return held.astype(np.int32), tally[held]
        order = documents.argsort(kind="stable")
        documents = documents[order]
        is_first = np.empty(len(documents), bool)
        is_first[0] = True
        np.not_equal(documents[1:], documents[:-1], out=is_first[1:])
        starts = is_first.nonzero()[0]
        return documents[starts], np.add.reduceat(each[order], starts)


def highest(shares: Shares, limit: int) -> NDArray[np.intp]:
    """Where the highest shares are, from the top. Of equal ones, the earliest comes first."""
    if len(shares) <= max(1_000, 2 * limit):
        return (-shares).argsort(kind="stable")[:limit]
    near: NDArray[np.intp] = (shares >= np.sort(shares)[-limit]).nonzero()[0]
    return near.take((-shares[near]).argsort(kind="stable")[:limit])
