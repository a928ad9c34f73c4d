"""Finds memories: by the words typed, or by something that the assistant said."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache

from memlens.aliases import Aliases
from memlens.conclusions import Alias
from memlens.language.compare import conflicts
from memlens.language.sentences import sentences
from memlens.language.statement import Statement, read
from memlens.language.words import keywords, normalise
from memlens.memories import Inventory, Memory, by_exposure
from memlens.records import Passage
from memlens.store.snapshot import Snapshot

# A memory must hold this share of a sentence's words, or the sentence this share of the memory's.
MATCH_SHARE = 0.4
# Matches far weaker than a sentence's best are left out.
SHARE_OF_BEST = 0.75
SENTENCES_READ = 60


@dataclass(frozen=True, slots=True)
class Match:
    """A statement that may lie behind a text, with every copy of it."""

    memory: Memory
    copies: list[Memory]
    score: float
    # It is on the same subject, but says otherwise.
    disagrees: bool
    # The aliases that it took to find it.
    aliases: tuple[Alias, ...] = ()


def behind(held: Inventory, text: str, limit: int = 5) -> list[Match]:
    """The statements that match some sentence of a text. Those that agree with it come first."""
    best: dict[str, Match] = {}
    for sentence in sentences(text)[:SENTENCES_READ]:
        found = [*_matches(held, sentence), *_matches_by_alias(held, sentence)]
        top = max((match.score for match in found if not match.disagrees), default=0.0)
        for match in found:
            rival = best.get(match.memory.cluster)
            if match.score >= top * SHARE_OF_BEST and not (rival and rival.score >= match.score):
                best[match.memory.cluster] = match
    ranked = sorted(best.values(), key=lambda m: (m.disagrees, not m.memory.may_reach, -m.score))
    return ranked[:limit]


def _matches(held: Inventory, sentence: str) -> list[Match]:
    said = read(sentence, held.cast)
    return [_match(held, said, memory, score) for score, memory in _score(held, sentence)]


def _matches_by_alias(held: Inventory, sentence: str) -> list[Match]:
    return [
        replace(match, aliases=(alias,))
        for alias in aliases_in(held, sentence)
        for match in _matches(held, _only(alias).swapped(_respelled(sentence, alias)))
        if _mentions(match.memory, alias)
    ]


def aliases_in(held: Inventory, query: str) -> list[Alias]:
    """The aliases that a search uses. Names may be typed in lower case."""
    return [row for row in held.aliases.rows if _only(row).used(_respelled(query, row))]


def _respelled(query: str, alias: Alias) -> str:
    names = alias.name.split() + (alias.alias.split() if alias.kind == "nickname" else [])
    spelling = {name.casefold(): name for name in names if keywords(name)}
    return re.sub(r"\w+", lambda word: spelling.get(word[0].casefold(), word[0]), query)


def _mentions(memory: Memory, alias: Alias) -> bool:
    return alias.owner in (memory.owner, None) and bool(_only(alias).used(memory.statement))


@lru_cache(maxsize=256)
def _only(alias: Alias) -> Aliases:
    return Aliases([alias])


def _match(held: Inventory, said: Statement, memory: Memory, score: float) -> Match:
    stored = read(memory.text, held.cast, memory.about)
    denies = any(
        term.focus and other.whole.topic.get(term.stem) == "affirmed"
        for one, other in ((said, stored), (stored, said))
        for term in one.whole.terms
        if one.whole.topic.get(term.stem) == "denied"
    )
    copies = held.clusters[memory.cluster]
    return Match(copies[0], copies, round(score, 3), denies or conflicts(said, stored))


def _score(held: Inventory, sentence: str) -> list[tuple[float, Memory]]:
    words = keywords(sentence)
    if not words:
        return [(1.0, memory) for memory in filter_memories(held, sentence.strip(" .?!"))[:40]]
    scored = []
    for number, of_sentence in held.index.search(words, 40):
        of_memory = held.index.coverage(held.words[number], words)
        shared = len(words & held.words[number])
        # One word in common is chance, unless it is nearly all that one side says.
        if max(of_sentence, of_memory) >= (MATCH_SHARE if shared > 1 else 0.45):
            scored.append(((of_sentence + of_memory) / 2, held.memories[number]))
    return scored


def filter_memories(
    held: Inventory,
    query: str = "",
    views: Collection[str] = (),
    origins: Collection[str] = (),
    reaches: Collection[str] = (),
    with_earlier: bool = True,
    rechecks: Collection[str] = (),
) -> list[Memory]:
    """Those with every word of the query, in any of its forms. An empty filter allows all."""
    as_typed = _wanted(query)
    by_alias = [
        (alias, _wanted(_only(alias).without(_respelled(query, alias))))
        for alias in aliases_in(held, query)
    ]

    def matches(number: int, memory: Memory) -> bool:
        return has_words(number, memory, as_typed) or any(
            _mentions(memory, alias) and has_words(number, memory, rest) for alias, rest in by_alias
        )

    def has_words(number: int, memory: Memory, wanted: list[tuple[str, set[str]]]) -> bool:
        text = normalise(f"{memory.statement} {memory.path}").casefold()
        return all(
            typed in text or (stems and stems <= held.words[number]) for typed, stems in wanted
        )

    return by_exposure(
        [
            memory
            for number, memory in enumerate(held.memories)
            if with_earlier or memory.status == "current"
            if not views or held.title(memory.view) in views
            if not origins or memory.origin in origins
            if not reaches or memory.reach in reaches
            if not rechecks or memory.recheck in rechecks
            if not as_typed or matches(number, memory)
        ]
    )


def _wanted(query: str) -> list[tuple[str, set[str]]]:
    words = normalise(query).casefold().split()
    return [(typed, keywords(typed)) for typed in words if typed != "'s"]


def other_text(snapshot: Snapshot, query: str, limit: int = 50) -> list[Passage]:
    """Logs, templates and code that hold every word of a query."""
    rows = snapshot.rows(
        """FROM passages
           WHERE list_bool_and(list_transform(?, lambda word: contains(lower(text), word)))
           LIMIT ?""",
        [query.lower().split() or [""], limit],
    )
    return [Passage(**row) for row in rows]
