"""Finds the clusters whose shortest wording a statement may hold, however many there are."""

from collections import defaultdict
from itertools import combinations

from memlens.analysis.corpus import Corpus
from memlens.language.statement import Part

# Bounds on the work for a long statement, and for a pair of words that very many share.
MOST_KEY_WORDS, MOST_UNDER_A_KEY = 7, 40


class Cores:
    """A copy keeps every name and value, and all but one word in five.

    So of a core's rarest few words it keeps two, and each core is filed under those pairs.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._index = corpus.index
        self._words: list[frozenset[str]] = []
        self._filed: dict[str, dict[str, list[int]]] = defaultdict(dict)

    def add(self, core: Part) -> None:
        for one, other in self._keys(core):
            filed = self._filed[one].setdefault(other, [])
            if len(filed) < MOST_UNDER_A_KEY:
                filed.append(len(self._words))
        self._words.append(core.stems)

    def within(self, words: frozenset[str]) -> list[int]:
        """The numbers of the cores, first those that hold most of the words."""
        found: set[int] = set()
        for word in self._filed.keys() & words:
            for other in (second := self._filed[word]).keys() & words:
                found.update(second[other])
        return sorted(found, key=lambda n: (-self._index.total(self._words[n] & words), n))

    def _keys(self, core: Part) -> list[tuple[str, str]]:
        frequency = self._index.frequency
        ranked = sorted([(frequency(word), word) for word in core.stems - core.subject])
        shared = [word for holders, word in ranked if holders > 1]
        fixed = [word for _, word in ranked if word in core.names or word in core.values]
        # No other statement has its own words, so a copy has those to spare at most.
        spare = len(core.stems) // 5 - (len(ranked) - len(shared))
        if spare < 0 or (fixed and frequency(fixed[0]) == 1):
            return []
        if len(fixed) >= 2:
            return [(fixed[0], fixed[1])]
        if len(shared) < spare + 2:
            return [(word, word) for word in shared or core.stems]
        return list(combinations(shared[: min(spare + 2, MOST_KEY_WORDS)], 2))
