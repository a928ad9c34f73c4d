"""Finds memories: by the words typed, or by something that the assistant said."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

from memlens.judging.choice import if_downloaded
from memlens.judging.headed_text import HeadedText
from memlens.judging.judge import Judge
from memlens.judging.local_models import READER
from memlens.language.aliases import Aliases
from memlens.language.compare import conflicts, denies
from memlens.language.index import WordIndex
from memlens.language.sentences import count, sentences
from memlens.language.statement import People, read
from memlens.language.words import keywords, normalise
from memlens.records import Claim
from memlens.records.conclusions import Alias
from memlens.store.inventory import Inventory, by_exposure

# A memory must hold this share of a sentence's words, or the sentence this share of the memory's.
MATCH_SHARE = 0.4
# Matches far weaker than a sentence's best are left out.
SHARE_OF_BEST = 0.75
SENTENCES_READ = 60
CLOSEST = 40
# The reader compares so many of the best matches with what was said. A page waits for it.
MOST_READ, SURE = 12, 0.98
# Names are told from other words by this many memories, besides those that match.
NAMES_FROM = 1_000

Hits = list[tuple[float, Claim]]
# A sentence, the aliases that were swapped in it, and the memories near it.
Scored = tuple[str, tuple[Alias, ...], Hits]


@dataclass(frozen=True, slots=True)
class Match:
    """A statement that may lie behind a text, with every copy of it."""

    memory: Claim
    copies: list[Claim]
    score: float
    # It is on the same subject, but says otherwise.
    disagrees: bool
    # The aliases that it took to find it.
    aliases: tuple[Alias, ...] = ()

    @property
    def is_line(self) -> bool:
        """Whether it is a heading, code or other text that holds no memory, and so has no trail."""
        return self.memory.mark == "bare line"


def behind(held: Inventory, text: str, limit: int | None = 5) -> list[Match]:
    """The statements that match some sentence of a text. Those that agree with it come first."""
    scored = [list(_wordings(held, sentence)) for sentence in sentences(text)[:SENTENCES_READ]]
    near = [memory for wordings in scored for _, _, hits in wordings for _, memory in hits]
    people = held.people_among([*near, *held.exposed[:NAMES_FROM]])
    against = _disagreeing([wording for wordings in scored for wording in wordings], people)
    best: dict[str, Match] = {}
    for wordings in scored:
        matches = [
            Match(copies[0], copies, round(score, 3), (said, memory) in against, aliases)
            for said, aliases, hits in wordings
            for score, memory in hits
            if (copies := held.clusters[memory.cluster])
        ]
        top = max((match.score for match in matches if not match.disagrees), default=0.0)
        for match in matches:
            rival = best.get(match.memory.cluster)
            if match.score >= top * SHARE_OF_BEST and not (rival and rival.score >= match.score):
                best[match.memory.cluster] = match
    return sorted(best.values(), key=rank)[:limit]


def rank(match: Match) -> tuple[bool, bool, float]:
    return match.disagrees, not match.memory.may_reach, -match.score


def _wordings(held: Inventory, sentence: str) -> Iterator[Scored]:
    """The memories near a sentence: as it stands, and then with each alias swapped."""
    yield sentence, (), _score(held, sentence)
    for alias in aliases_in(held, sentence):
        swapped = _only(alias).swapped(_respelled(sentence, alias))
        yield swapped, (alias,), [hit for hit in _score(held, swapped) if _mentions(hit[1], alias)]


def aliases_in(held: Inventory, query: str) -> list[Alias]:
    """The aliases that a search uses. Names may be typed in lower case."""
    return [row for row in held.aliases.rows if _only(row).used(_respelled(query, row))]


def _respelled(query: str, alias: Alias) -> str:
    names = alias.name.split() + (alias.alias.split() if alias.kind == "nickname" else [])
    spelling = {name.casefold(): name for name in names if keywords(name)}
    return re.sub(r"\w+", lambda word: spelling.get(word[0].casefold(), word[0]), query)


def _mentions(memory: Claim, alias: Alias) -> bool:
    return alias.owner in (memory.owner, None) and bool(_only(alias).used(memory.statement))


@lru_cache(maxsize=256)
def _only(alias: Alias) -> Aliases:
    return Aliases([alias])


def _disagreeing(scored: list[Scored], people: People) -> set[tuple[str, Claim]]:
    hits = [(score, said, memory) for said, _, own in scored for score, memory in own]
    pairs = [(said, memory) for _, said, memory in sorted(hits, key=lambda hit: -hit[0])]
    entries = [
        (HeadedText(said), HeadedText(memory.text, about=memory.about)) for said, memory in pairs
    ]
    models = if_downloaded((READER,)) if pairs else None
    most = MOST_READ if models else 0
    read_as_against = compress(pairs, Judge(models, people).conflicts(entries[:most], SURE))
    stated = ((pair, read(pair[0], people), read(pair[1].text, people)) for pair in pairs[most:])
    by_words = (pair for pair, a, b in stated if denies(a.whole, b.whole) or conflicts(a, b))
    return {*read_as_against, *by_words}


def _score(held: Inventory, sentence: str) -> Hits:
    words = keywords(sentence)
    if not words:
        return [(1.0, memory) for memory in filter_memories(held, sentence.strip(" .?!"))[:CLOSEST]]
    near = (held.memories[number] for number, _ in held.index.search(words, CLOSEST))
    return [(score, m) for m in near if (score := likeness(held.index, words, held.words[m]))]


def likeness(index: WordIndex, said: set[str], stored: set[str]) -> float:
    """How much a sentence and an entry share of their words. Zero if that could be chance."""
    of_sentence, of_entry = index.coverage(said, stored), index.coverage(stored, said)
    # One word in common is chance, unless it is nearly all that one side says.
    least = MATCH_SHARE if len(said & stored) > 1 else 0.45
    return (of_sentence + of_entry) / 2 if max(of_sentence, of_entry) >= least else 0.0


def filter_memories(
    held: Inventory,
    query: str = "",
    views: Collection[str] = (),
    origins: Collection[str] = (),
    reaches: Collection[str] = (),
    with_earlier: bool = True,
    rechecks: Collection[str] = (),
) -> list[Claim]:
    """The memories with every word of the query, in any form. An empty filter allows all."""
    matches = _with_words(held, query)
    for _, _, others in by_alias(held, query):
        either = {*matches, *others}
        matches = [memory for memory in held.exposed if memory in either]
    return [
        memory
        for memory in matches
        if with_earlier or memory.status == "current"
        if not views or held.title(memory.view) in views
        if not origins or memory.origin in origins
        if not reaches or memory.reach in reaches
        if not rechecks or memory.recheck in rechecks
    ]


def breakdown(entries: list[Claim]) -> str:
    """How many there are of each kind that the Overview counts."""
    kinds = Counter(e.counts_as if e.status == "current" else "earlier" for e in entries)
    parts = {
        "memory": count(kinds["memory"], "memory", "memories"),
        "instruction": f"{kinds['instruction']:,} in skills or instructions",
        "note": f"{kinds['note']:,} in notes or logs",
        "earlier": f"{kinds['earlier']:,} replaced or removed",
    }
    rest = kinds.total() - sum(kinds[kind] for kind in parts)
    said = [text for kind, text in parts.items() if kinds[kind]]
    return " · ".join([*said, *[count(rest, "other line")] * bool(rest)])


def by_alias(held: Inventory, query: str) -> Iterator[tuple[Alias, str, set[Claim]]]:
    """For each alias in a query: the query in the other wording, and the memories that use it."""
    for alias in aliases_in(held, query):
        only, respelled = _only(alias), _respelled(query, alias)
        rest = _with_words(held, only.without(respelled))
        yield alias, only.swapped(respelled), {m for m in rest if _mentions(m, alias)}


def _with_words(held: Inventory, query: str) -> list[Claim]:
    if not (words := [word for word in normalise(query).casefold().split() if word != "'s"]):
        return held.exposed
    matches = list(zip(held.memories, held.spellings, strict=True))
    for typed in words:
        stems = keywords(typed)
        matches = [
            (m, text) for m, text in matches if typed in text or (stems and stems <= held.words[m])
        ]
    return by_exposure([memory for memory, _ in matches])
