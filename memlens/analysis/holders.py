"""Finds what says the same as a text: a shortlist by words, then one batch of judgements."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from memlens.analysis.corpus import share_owner
from memlens.judging.headed_text import HeadedText
from memlens.judging.judge import Judge
from memlens.language.compare import Relation
from memlens.language.index import WordIndex
from memlens.language.statement import read
from memlens.language.words import keywords
from memlens.records import Claim
from memlens.store.inventory import by_exposure

EFFORT = 600
CLOSEST = 8
# Shares of a text's words: to be compared with it at all, and to count as holding it.
SOME_WORDS = 0.2
GIST = 0.6
# A text, and whose memory it belongs in.
Wanted = tuple[str, str | None]


class Holders(NamedTuple):
    # The most exposed first.
    same: list[Claim]
    against: list[Claim]


class Shortlist:
    def __init__(self, memories: Iterable[Claim]) -> None:
        self._memories = list(memories)

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex(keywords(memory.statement) for memory in self._memories)

    def near(self, text: str, limit: int, floor: float = 0.0) -> list[tuple[Claim, float]]:
        """The closest memories, each with the weighted share of the text's words that it has."""
        hits = self._index.search(keywords(text), limit, effort=EFFORT)
        return [(self._memories[number], share) for number, share in hits if share >= floor]


def relations(
    pairs: Iterable[tuple[str, str]], judge: Judge, most_read: int
) -> dict[tuple[str, str], Relation]:
    """How each pair of texts relates.

    The reader gets the pairs that share most words. The rest are judged on their words alone.
    """
    distinct = sorted(dict.fromkeys(pairs), key=_overlap, reverse=True)
    entries = [(HeadedText(first), HeadedText(other)) for first, other in distinct]
    verdicts = judge.relations(entries, most_read) if entries else []
    return dict(zip(distinct, verdicts, strict=True))


def _overlap(pair: tuple[str, str]) -> float:
    ours, theirs = map(keywords, pair)
    return len(ours & theirs) / max(1, len(ours | theirs))


def holders(
    wanted: Iterable[Wanted], memories: Iterable[Claim], judge: Judge, most_read: int
) -> dict[Wanted, Holders]:
    """For each text and its owner, the memories that say it and those that say otherwise."""
    shortlist = Shortlist(memories)
    near = {
        (text, owner): [
            memory
            for memory, _ in shortlist.near(text, CLOSEST, floor=SOME_WORDS)
            if share_owner(owner, memory.owner)
        ]
        for text, owner in dict.fromkeys(wanted)
    }
    pairs = ((text, m.statement) for (text, _), close in near.items() for m in close)
    verdicts = relations(pairs, judge, most_read)
    result = {}
    for (text, owner), close in near.items():
        same = [m for m in close if verdicts[text, m.statement] == "same"]
        against = [m for m in close if verdicts[text, m.statement] == "conflict"]
        rest = [m for m in close if m not in against]
        same += [m for m in rest if m not in same and _has_the_gist(text, [m])]
        if not same and _has_the_gist(text, rest[:3]):
            same = rest[:1]
        result[text, owner] = Holders(by_exposure(same), against)
    return result


def _has_the_gist(text: str, memories: list[Claim]) -> bool:
    """Whether the memories together hold the text's names and values, and most of its words."""
    words, held = keywords(text), keywords(" ".join(memory.statement for memory in memories))
    whole = read(text).whole
    return whole.names | whole.values <= held and len(words & held) >= GIST * max(1, len(words))
