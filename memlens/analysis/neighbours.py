"""Statements that are alike in meaning, whatever their words. Without models there are none."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from memlens.analysis.corpus import Corpus, exposure
from memlens.language.tongues import is_english
from memlens.meaning.judge import LONGEST
from memlens.meaning.models import EMBEDDING, MULTILINGUAL, Models
from memlens.meaning.reading import spoken
from memlens.models.download import Model
from memlens.records import Claim

if TYPE_CHECKING:
    from memlens.models.encoder import Vectors

# Statements are taken in the order in which they reach an answer, and all that are standing are.
MOST_STATEMENTS = 5_000
# Each is compared with this many of the first. Any later one is also compared by way of its words.
COMPARED_WITH = 5_000
# English statements that are also compared with those in other languages.
MOST_TRANSLATED = 300
# Fewer than this in other languages are not worth another download.
FEW_FOREIGN = 5
NEAREST = 6
LEAST_LIKENESS = 0.3
_ROWS_AT_ONCE = 500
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
        # The statements that the models read, the most exposed first.
        self.read: list[list[Claim]] = []
        self._near: dict[str, list[list[Claim]]] = {}
        if not (models := corpus.judge.models):
            return
        short = [twins for twins in corpus.twins if len(twins[0].text) <= LONGEST]
        exposed = {twins[0].id: exposure(twins) for twins in short}
        most = max(MOST_STATEMENTS, list(exposed.values()).count(0))
        self.read = read = sorted(short, key=lambda twins: exposed[twins[0].id])[:most]
        corpus.note_limit(len(corpus.twins) - len(read), _UNREAD)
        english: list[list[Claim]] = []
        foreign: list[list[Claim]] = []
        for twins in corpus.pace.each(read, 0.05):
            (english if is_english(twins[0].text) else foreign).append(twins)
        until = 0.05 + 0.95 * len(english) / max(1, len(english) + 2 * len(foreign))
        self.pairs += _nearest(corpus, models, EMBEDDING, english, len(english), until)
        few = len(foreign) < min(FEW_FOREIGN, len(read) / 4)
        if few or not foreign or not models.can_have(MULTILINGUAL):
            models.forgo(MULTILINGUAL)
            corpus.note_limit(len(foreign), _FOREIGN_UNREAD)
        else:
            mixed = [*foreign, *english[:MOST_TRANSLATED]]
            self.pairs += _nearest(corpus, models, MULTILINGUAL, mixed, len(foreign), 1)
        self.pairs.sort(
            key=lambda p: (exposed[p.first[0].id] + exposed[p.second[0].id], -p.likeness)
        )
        for first, second, _ in corpus.pace.each(self.pairs):
            for one, other in ((first, second), (second, first)):
                self._near.setdefault(corpus.statements[one[0].id].key, []).append(other)

    def of(self, key: str) -> list[Claim]:
        """The claims that are like the statement with this key."""
        return [claim for twins in self._near.get(key, []) for claim in twins]


def _nearest(
    corpus: Corpus,
    models: Models,
    model: Model,
    groups: list[list[Claim]],
    asked: int,
    until: float,
) -> Iterator[Alike]:
    """Pairs in which one side is among the first `asked` groups."""

    def text(claim: Claim) -> str:
        whole = corpus.statements[claim.id].whole
        return spoken(whole, corpus.cast).text if model is EMBEDDING else claim.text

    batches = corpus.pace.batches(groups, _ROWS_AT_ONCE, until)
    rows = [models.vectors([text(twins[0]) for twins in batch], model) for batch in batches]
    if not rows:
        return iter(())
    vectors = np.concatenate(rows)
    found: dict[tuple[int, int], float] = {}
    for own, other, likeness in chain(
        _among_the_first(corpus, vectors, asked), _by_words(corpus, vectors, groups[:asked])
    ):
        if other != own and likeness >= LEAST_LIKENESS:
            found[min(own, other), max(own, other)] = likeness
    return (Alike(groups[one], groups[other], alike) for (one, other), alike in found.items())


def _among_the_first(
    corpus: Corpus, vectors: "Vectors", asked: int
) -> Iterator[tuple[int, int, float]]:
    for start in corpus.pace.each(range(0, asked, _ROWS_AT_ONCE)):
        rows = vectors[start : min(asked, start + _ROWS_AT_ONCE)] @ vectors[:COMPARED_WITH].T
        places = np.arange(len(rows))
        for _ in range(min(NEAREST + 1, rows.shape[1])):
            best = rows.argmax(axis=1)
            likeness = rows[places, best].tolist()
            yield from zip((places + start).tolist(), best.tolist(), likeness, strict=True)
            rows[places, best] = -1


def _by_words(
    corpus: Corpus, vectors: "Vectors", groups: list[list[Claim]]
) -> Iterator[tuple[int, int, float]]:
    numbers = {twins[0].id: number for number, twins in enumerate(groups)}
    for own in corpus.pace.each(range(COMPARED_WITH, len(groups))):
        for twins, _ in corpus.similar(corpus.words(groups[own][0]), NEAREST):
            if (other := numbers.get(twins[0].id)) is not None:
                yield own, other, float(vectors[own] @ vectors[other])
