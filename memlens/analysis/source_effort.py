"""Shares out the search for sources, so that what reaches an answer is sought most thoroughly."""

from typing import NamedTuple

from memlens.analysis.corpus import Corpus
from memlens.language.english import is_english
from memlens.records import Claim

MOST_SEARCHED, MOST_RANKED, MOST_STANDING_RANKED = 3_000, 500, 2_000
_AT_A_GLANCE = "Memories for which only a source in nearly the same words was sought"
_BY_WORDS = "Memories whose source was sought by words alone"


class Effort(NamedTuple):
    """The ids of the claims that get a full search, and of those among them that get the models."""

    searched: set[str]
    for_models: set[str]


def share_effort(corpus: Corpus, claims: list[Claim]) -> Effort:
    searched = corpus.within(MOST_SEARCHED, claims, _AT_A_GLANCE, lambda claim: [claim])
    if not corpus.judge.models:
        return Effort({claim.id for claim in searched}, set())
    readable = [claim for claim in corpus.progress.each(searched) if is_english(claim.text)]
    standing = sum(claim.reach == "standing" for claim in readable)
    most = max(MOST_RANKED, min(standing, MOST_STANDING_RANKED))
    ranked = corpus.within(most, readable, _BY_WORDS, lambda claim: [claim])
    corpus.note_limit(len(claims) - len(searched), _BY_WORDS)
    return Effort({claim.id for claim in searched}, {claim.id for claim in ranked})
