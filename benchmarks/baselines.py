"""The simple methods that each figure is set beside."""

import math
import re
from collections import Counter
from collections.abc import Sequence

_NEGATIONS = {"not", "no", "never", "t"}
_K1, _B = 1.5, 0.75


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def by_overlap(first: str, second: str) -> str:
    """Texts that share half their words are the same, unless just one has a negation."""
    ours, theirs = set(words(first)), set(words(second))
    if len(ours & theirs) * 2 < len(ours | theirs):
        return "unrelated"
    return "same" if ours.isdisjoint(_NEGATIONS) == theirs.isdisjoint(_NEGATIONS) else "conflict"


class Bm25:
    def __init__(self, texts: Sequence[str]) -> None:
        self._counts = [Counter(words(text)) for text in texts]
        self._holding = Counter(word for counts in self._counts for word in counts)
        self._mean_length = sum(counts.total() for counts in self._counts) / len(texts)

    def score(self, query: str, number: int) -> float:
        counts = self._counts[number]
        damping = _K1 * (1 - _B + _B * counts.total() / self._mean_length)
        return sum(
            self._rarity(word) * counts[word] * (_K1 + 1) / (counts[word] + damping)
            for word in words(query)
            if word in counts
        )

    def _rarity(self, word: str) -> float:
        holding = self._holding[word]
        return math.log(1 + (len(self._counts) - holding + 0.5) / (holding + 0.5))
