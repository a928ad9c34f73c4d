"""Standing entries of several sentences that say one of them twice."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from memlens.analysis.corpus import Budget, Corpus
from memlens.analysis.findings.base import card, quoted
from memlens.judging.headed_text import LONGEST, HeadedText, impersonal, size
from memlens.judging.local_models import Models
from memlens.language.compare import differ_literally
from memlens.language.english import is_english
from memlens.records import Claim, Finding

# In bytes. A shorter sentence, such as a path or a label, may well stand in two entries, and an
# overlap is worth an edit from twice this.
SHORTEST = 35
MOST_SENTENCES = 2_000
LEAST_LIKENESS, HOLDS = 0.7, 0.88
_READ = Budget(40, "Alike sentences of longer entries that the reader did not compare")


class _Sentence(NamedTuple):
    claim: Claim
    number: int
    text: str


def overlaps(corpus: Corpus, entries: list[Claim]) -> Iterator[tuple[Claim, Claim, str]]:
    """Pairs of entries, with the longest sentence of one that the other says too."""
    sentences = [
        _Sentence(claim, number, part.text)
        for claim in entries
        if claim.reach == "standing" and not claim.view.authored and is_english(claim.text)
        for number, part in enumerate(corpus.statements[claim.id].parts)
        if SHORTEST <= size(part.text) <= LONGEST
    ][:MOST_SENTENCES]
    if not (corpus.judge.models and sentences):
        return
    alike = [p for p in _alike(corpus, corpus.judge.models, sentences) if corpus.affords(_READ)]
    chances = corpus.judge.chances([(HeadedText(a.text), HeadedText(b.text)) for a, b in alike])
    shared = defaultdict(list)
    for (first, second), chance in zip(alike, chances, strict=True):
        if chance.carries >= HOLDS:
            shared[first.claim, second.claim].append(min(first.text, second.text, key=len))
    for pair, texts in shared.items():
        if sum(map(size, texts)) >= 2 * SHORTEST:
            yield *pair, max(texts, key=len)


def _alike(
    corpus: Corpus, models: Models, sentences: list[_Sentence]
) -> Iterator[tuple[_Sentence, _Sentence]]:
    """The most alike first. Entries of one sentence have been compared already."""
    vectors = models.vectors([impersonal(sentence.text, corpus.people) for sentence in sentences])
    likeness = np.triu(vectors @ vectors.T, 1)
    places = np.argwhere(likeness >= LEAST_LIKENESS)
    for row, column in corpus.progress.each(
        places[np.argsort(-likeness[tuple(places.T)])].tolist()
    ):
        first, second = sentences[row], sentences[column]
        ours, theirs = (corpus.statements[side.claim.id].parts for side in (first, second))
        is_apart = first.claim.owner != second.claim.owner or first.claim is second.claim
        if (ours[1:] or theirs[1:]) and not (
            is_apart or differ_literally(ours[first.number], theirs[second.number])
        ):
            yield first, second


def overlap_card(first: Claim, second: Claim, sentence: str) -> Iterator[Finding]:
    """Each entry says other things too, so each is its own copy to keep."""
    headline = f"Two entries overlap: both say {quoted(sentence)}"
    detail = "Both load in every session, and a correction to one will miss the other."
    rows = card("duplicate", "low", [first, second], headline, detail, second)
    return (replace(row, related=row.claim) for row in rows)
