"""Statements that are alike in meaning, whatever their words. Without models there are none."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from memlens.analysis.corpus import Corpus
from memlens.language.tongues import is_english
from memlens.meaning.judge import LONGEST
from memlens.meaning.models import EMBEDDING, MULTILINGUAL, Models
from memlens.meaning.reading import spoken
from memlens.models.download import Model
from memlens.records import REACHES, Claim

# Statements are taken in the order in which they reach an answer.
MOST_STATEMENTS = 5_000
# English statements that are also compared with those in other languages.
MOST_TRANSLATED = 300
# Fewer than this in other languages are not worth another download.
FEW_FOREIGN = 5
NEAREST = 6
LEAST_LIKENESS = 0.3
_ROWS_AT_ONCE = 512
_UNREAD = "Statements that were too many or too long for the models, and were compared by words"
_FOREIGN_UNREAD = "Statements that are not in English, and were compared by words alone"


class Alike(NamedTuple):
    # Each side is the word-for-word copies of one statement.
    first: list[Claim]
    second: list[Claim]
    likeness: float


class Neighbours:
    def __init__(self, corpus: Corpus) -> None:
        self.pairs: list[Alike] = []
        self._near: dict[str, list[list[Claim]]] = {}
        if not (models := corpus.judge.models):
            return
        short = [twins for twins in corpus.twins if len(twins[0].text) <= LONGEST]
        read = sorted(short, key=exposure)[:MOST_STATEMENTS]
        corpus.note_limit(len(corpus.twins) - len(read), _UNREAD)
        english = [twins for twins in read if is_english(twins[0].text)]
        foreign = [twins for twins in read if not is_english(twins[0].text)]
        self.pairs += _nearest(corpus, models, EMBEDDING, english, len(english))
        few = len(foreign) < min(FEW_FOREIGN, len(read) / 4)
        if few or not foreign or not models.can_have(MULTILINGUAL):
            models.forgo(MULTILINGUAL)
            corpus.note_limit(len(foreign), _FOREIGN_UNREAD)
        else:
            mixed = [*foreign, *english[:MOST_TRANSLATED]]
            self.pairs += _nearest(corpus, models, MULTILINGUAL, mixed, len(foreign))
        self.pairs.sort(key=lambda p: (exposure(p.first) + exposure(p.second), -p.likeness))
        for first, second, _ in self.pairs:
            for one, other in ((first, second), (second, first)):
                self._near.setdefault(corpus.statements[one[0].id].key, []).append(other)

    def of(self, key: str) -> list[Claim]:
        """The claims that are like the statement with this key."""
        return [claim for twins in self._near.get(key, []) for claim in twins]


def exposure(twins: list[Claim]) -> int:
    """Lowest for what is in every session. A corrected wording counts, as its copies matter."""
    return min(0 if claim.status != "current" else REACHES.index(claim.reach) for claim in twins)


def _nearest(
    corpus: Corpus, models: Models, model: Model, groups: list[list[Claim]], asked: int
) -> Iterator[Alike]:
    """Pairs in which one side is among the first `asked` groups."""
    texts = [twins[0].text for twins in groups]
    if model is EMBEDDING:
        texts = [spoken(corpus.statements[t[0].id].whole, corpus.cast).text for t in groups]
    vectors = models.vectors(texts, model)
    found: dict[tuple[int, int], float] = {}
    for start in range(0, asked, _ROWS_AT_ONCE):
        rows = vectors[start : min(asked, start + _ROWS_AT_ONCE)] @ vectors.T
        for own, row in enumerate(rows, start):
            for other in map(int, np.argsort(-row)[: NEAREST + 1]):
                if other != own and row[other] >= LEAST_LIKENESS:
                    found[min(own, other), max(own, other)] = float(row[other])
    return (Alike(groups[one], groups[other], alike) for (one, other), alike in found.items())
