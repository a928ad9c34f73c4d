"""Statements that are alike in meaning, whatever their words: the shortlist for the reader."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from memlens.analysis.corpus import Corpus, exposure
from memlens.judging.headed_text import LONGEST, impersonal, size
from memlens.judging.local_models import EMBEDDING, MULTILINGUAL, Models
from memlens.judging.models.download import Model
from memlens.language.english import is_english
from memlens.records import REACHES, Claim

if TYPE_CHECKING:
    from memlens.judging.models.encoder import Vectors

# Statements are taken in the order in which they reach an answer, and all that are standing are.
MOST_STATEMENTS = 5_000
# Each is compared with this many of the first. Any later one is also compared by way of its words.
COMPARED_WITH = 5_000
# English statements that are also compared with those in other languages.
MOST_TRANSLATED = 300
# Fewer than this in other languages are not worth another download.
FEW_FOREIGN = 5
NEAREST = 4
LEAST_LIKENESS = 0.3
# A pair counts as this much less alike for each side that is not in every session, for each that is
# in a diary, and if they are items of one list. Logs and lists are alike without being related.
SETBACK = 0.15
# A field with more values than this is a list.
MOST_VALUES = 4
_FIELD = re.compile(r"([^:：]{2,24})[:：]")
_ROWS_AT_ONCE = 500
_UNREAD = "Statements too many or too long for the reader, which were not checked for conflicts"
_FOREIGN = "Statements that are not in English, and whose like the English model may have missed"


class AlikePair(NamedTuple):
    # Each stands for its word-for-word copies.
    first: Claim
    second: Claim
    likeness: float


def alike_pairs(corpus: Corpus, models: Models) -> list[AlikePair]:
    """The alike pairs: first those likeliest to shape an answer, and of those the most alike."""
    short = [twins for twins in corpus.twins if size(twins[0].text) <= LONGEST]
    # Of word-for-word copies, the one that is read should be one that matters.
    short = [sorted(twins, key=_priority) for twins in corpus.progress.each(short)]
    exposed = {twins[0].id: exposure(twins) for twins in short}
    most = max(MOST_STATEMENTS, list(exposed.values()).count(0))
    read = sorted(short, key=lambda twins: exposed[twins[0].id])[:most]
    corpus.note_limit(len(corpus.twins) - len(read), _UNREAD)
    english: list[list[Claim]] = []
    foreign: list[list[Claim]] = []
    for twins in corpus.progress.each(read, 0.05):
        (english if is_english(twins[0].text) else foreign).append(twins)
    few = len(foreign) < min(FEW_FOREIGN, len(read) / 4)
    if few or not foreign or not models.can_have(MULTILINGUAL):
        models.forgo(MULTILINGUAL)
        corpus.note_limit(len(foreign), _FOREIGN)
        english, foreign = read, []
    until = 0.05 + 0.95 * len(english) / max(1, len(english) + 2 * len(foreign))
    pairs = list(_nearest(corpus, models, EMBEDDING, english, len(english), until))
    if foreign:
        mixed = [*foreign, *english[:MOST_TRANSLATED]]
        pairs += _nearest(corpus, models, MULTILINGUAL, mixed, len(foreign), 1)

    def promise(pair: AlikePair) -> float:
        sides = pair.first, pair.second
        against = sum((exposed[side.id] > 0) + corpus.is_in_diary(side) for side in sides)
        return pair.likeness - SETBACK * (against + corpus.are_siblings(*sides))

    pairs = [pair for pair in pairs if not corpus.are_rows(pair.first, pair.second)]
    fields = list(_in_one_field(corpus, models, [twins[0] for twins in read]))
    known = {frozenset(pair[:2]) for pair in fields}
    others = (pair for pair in pairs if frozenset(pair[:2]) not in known)
    return [*fields, *sorted(others, key=promise, reverse=True)]


def profile_field(corpus: Corpus, claim: Claim) -> tuple[str, ...]:
    """What a profile's entry gives a value for: its label, or its words less names and values."""
    if claim.view.role != "profile" or claim.reach != "standing":
        return ()
    if label := _FIELD.match(claim.text):
        return (label[1].casefold(),)
    whole = corpus.statements[claim.id].whole
    values = whole.names | whole.values
    return tuple(word for word in whole.topic if word not in values) if values else ()


def _in_one_field(corpus: Corpus, models: Models, claims: list[Claim]) -> Iterator[AlikePair]:
    """Two profiles' values for one field. In so short a text, the values decide its likeness."""
    by_field = defaultdict(list)
    for claim in claims:
        if field := profile_field(corpus, claim):
            by_field[field].append(claim)
    for own in (own for own in by_field.values() if len(own) <= MOST_VALUES):
        for first, second in combinations(own, 2):
            if first.path != second.path:
                yield AlikePair(first, second, *models.likeness([(first.text, second.text)]))


def _priority(claim: Claim) -> tuple[bool, int]:
    return claim.status != "current", REACHES.index(claim.reach)


def _nearest(
    corpus: Corpus,
    models: Models,
    model: Model,
    groups: list[list[Claim]],
    asked: int,
    until: float,
) -> Iterator[AlikePair]:
    """Pairs in which one side is among the first `asked` groups."""
    rows = [
        models.vectors([impersonal(twins[0].text, corpus.people) for twins in batch], model)
        for batch in corpus.progress.batches(groups, _ROWS_AT_ONCE, until)
    ]
    if not rows:
        return iter(())
    vectors = np.concatenate(rows)
    pairs: dict[tuple[int, int], float] = {}
    for own, other, likeness in chain(
        _among_the_first(corpus, vectors, asked), _by_words(corpus, vectors, groups[:asked])
    ):
        if other != own and likeness >= LEAST_LIKENESS:
            pairs[min(own, other), max(own, other)] = likeness
    return (
        AlikePair(groups[own][0], groups[other][0], alike) for (own, other), alike in pairs.items()
    )


def _among_the_first(
    corpus: Corpus, vectors: "Vectors", asked: int
) -> Iterator[tuple[int, int, float]]:
    for start in corpus.progress.each(range(0, asked, _ROWS_AT_ONCE)):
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
    for own in corpus.progress.each(range(COMPARED_WITH, len(groups))):
        for twins, _ in corpus.similar(corpus.words(groups[own][0]), NEAREST):
            if (other := numbers.get(twins[0].id)) is not None:
                yield own, other, float(vectors[own] @ vectors[other])
