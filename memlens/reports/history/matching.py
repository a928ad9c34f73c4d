"""Finds what says the same as a text: a shortlist by words, then one batch of judgements."""

from collections.abc import Iterable

import memlens
from memlens.language.compare import Relation
from memlens.language.index import WordIndex
from memlens.language.words import keywords
from memlens.memories import Memory

EFFORT = 600


class Shortlist:
    def __init__(self, memories: Iterable[Memory]) -> None:
        self._memories = list(memories)
        self._index = WordIndex(keywords(memory.statement) for memory in self._memories)

    def near(self, text: str, limit: int, floor: float = 0.0) -> list[tuple[Memory, float]]:
        """The closest memories, each with the weighted share of the text's words that it has."""
        hits = self._index.search(keywords(text), limit, effort=EFFORT)
        return [(self._memories[number], share) for number, share in hits if share >= floor]


def judge(pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Relation]:
    distinct = list(dict.fromkeys(pairs))
    return dict(zip(distinct, memlens.relate(distinct), strict=True)) if distinct else {}


def same_owner(first: str | None, second: str | None) -> bool:
    """No owner means everyone's."""
    return first is None or second is None or first == second
