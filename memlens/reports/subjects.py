"""Everything about one person, server or project, and everything that is like a sentence."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

import regex

from memlens.analysis.copies.texts import line_numbers
from memlens.language.sentences import count, sentences, shorten
from memlens.language.words import keywords
from memlens.records import Claim
from memlens.reports import search
from memlens.reports.entries import Dated, Entry, dated, entries, folded
from memlens.reports.search import Match
from memlens.store.caching import per_snapshot
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

LONGEST_SUBJECT = 3
# A line that is no memory is among the best matches only with this share of a sentence's words.
LINE_SHARE, MOST_LINES = 0.6, 3
# Scripts that put spaces between words, so that a name inside a longer word is another word.
_LETTER = r"[\p{Latin}\p{Cyrillic}\p{Greek}]"


@dataclass(frozen=True, slots=True)
class Mention:
    entry: Entry
    date: Dated | None
    # The subject is there only inside a longer word, as "Sam" is in "same".
    is_partial: bool

    @property
    def memory(self) -> Claim:
        return self.entry.memory

    @property
    def label(self) -> str:
        when = self.date.label if self.date else "Undated"
        return f"{when}, inside a longer word" if self.is_partial else when


@dataclass(frozen=True, slots=True)
class Matches:
    best: list[Match]
    # The closest first. The reader has not compared these with the sentence.
    others: list[Match]


def is_subject(text: str) -> bool:
    """Whether a text is short and plain enough to be a name, such as "alder" or "my sister"."""
    words = text.split()
    is_short = 0 < len(words) <= LONGEST_SUBJECT and len(keywords(text)) <= LONGEST_SUBJECT + 1
    return is_short and words[-1][-1] not in ".!?。！？" and all(map(keywords, words[1:]))


def about(snapshot: Snapshot, subject: str) -> list[Mention]:
    """All that has the subject in its words, its headings or its file's path.

    The newest is first, then what is undated, and last what has it only inside a longer word.
    """
    held = inventory(snapshot)
    is_whole = dict(_holding(snapshot, entries(snapshot), subject))
    for alias, wording, memories in search.by_alias(held, subject):
        own = [e for e in entries(snapshot) if alias.owner in (e.memory.owner, None)]
        is_whole |= {entry: True for entry, whole in _holding(snapshot, own, wording) if whole}
        is_whole |= {entry: True for entry in own if entry.memory in memories}
    shown = _lines_of(e.memory for e, whole in is_whole.items() if whole and not e.is_line)
    mentions = [
        Mention(entry, dated(entry), not whole)
        for entry, whole in is_whole.items()
        if not (entry.is_line and (entry.memory.path, entry.memory.line) in shown)
    ]
    # Files keep the order of their likeliest memories, so what always loads leads the undated.
    paths = {path: n for n, path in enumerate(dict.fromkeys(m.memory.path for m in mentions))}
    mentions.sort(key=lambda mention: (paths[mention.memory.path], mention.memory.line or 0))
    mentions.sort(
        key=lambda m: (not m.is_partial, m.date.time if m.date else datetime.min), reverse=True
    )
    return mentions


def memories_about(snapshot: Snapshot, subject: str) -> list[Claim]:
    return [mention.memory for mention in about(snapshot, subject) if not mention.entry.is_line]


def summary(mentions: list[Mention]) -> str:
    """How many there are, and in what order."""
    if not mentions:
        return "No memory, and no other text that can load, mentions it."
    files = count(len({mention.memory.path for mention in mentions}), "file")
    undated = sum(not mention.date for mention in mentions)
    order = f"newest first, and the {undated:,} undated last" if undated else "newest first"
    order = "with no dates to sort them by" if undated == len(mentions) else order
    return f"{count(len(mentions), 'entry', 'entries')} in {files}, {order}."


def excerpt(text: str, subject: str, limit: int | None) -> str:
    """A text on one line. A long one is cut down to the part around the subject."""
    line = " ".join(text.split())
    if not limit or len(line) <= limit:
        return line
    at = line.lower().find(max(subject.lower().split(), key=len, default=""))
    start = line.rfind(" ", 0, at - limit // 3) + 1 if at > limit // 2 else 0
    return "…" * bool(start) + shorten(line[start:], limit)


def like(snapshot: Snapshot, text: str, limit: int = 5) -> Matches:
    """What may lie behind a sentence, in memories and in the other lines of their files."""
    held = inventory(snapshot)
    ranked = search.behind(held, text, limit=None)
    known = {copy for match in ranked for copy in match.copies}
    scores = _scores(snapshot, text)
    shown = _lines_of([*known, *(entry.memory for entry in scores if not entry.is_line)])
    lines: list[Match] = []
    rest: dict[str, Match] = {}
    for entry, (score, share) in sorted(scores.items(), key=lambda scored: -scored[1][0]):
        memory = entry.memory
        if memory in known or (entry.is_line and (memory.path, memory.line) in shown):
            continue
        match = Match(memory, held.clusters.get(memory.cluster) or [memory], score, False)
        if entry.is_line and share >= LINE_SHARE and len(lines) < MOST_LINES:
            lines.append(match)
        else:
            rest.setdefault(memory.cluster, match)
    best, others = (
        sorted(ranked[:limit] + lines, key=search.rank),
        [*ranked[limit:], *rest.values()],
    )
    return Matches(best, others) if best else Matches(others[:limit], others[limit:])


@per_snapshot
def words_of(snapshot: Snapshot) -> dict[Entry, set[str]]:
    known = inventory(snapshot).words
    return {e: known.get(e.memory) or keywords(e.memory.text) for e in entries(snapshot)}


def _holding(snapshot: Snapshot, among: list[Entry], subject: str) -> list[tuple[Entry, bool]]:
    """The entries with each of the subject's words, and whether all are there as whole words."""
    typed = [re.sub(r"'s$", "", word.strip(',;"“”')) for word in folded(subject).split()]
    words, hits = words_of(snapshot), [(entry, True) for entry in among]
    for word in list(filter(keywords, typed)) or typed:
        stems, alone, narrowed = keywords(word), _alone(word), []
        for entry, is_whole in hits:
            has_stems = bool(stems) and (stems <= words[entry] or stems <= entry.title_words)
            if has_stems or word in entry.spelling:
                narrowed.append((entry, is_whole and (has_stems or bool(alone(entry.spelling)))))
        hits = narrowed
    return hits


def _alone(word: str) -> Callable[[str], object]:
    """Finds a word that does not run on: 10.0.0.4 is not in 10.0.0.41, but alder is in alder2."""

    def edge(character: str) -> str:
        return (
            r"\d"
            if character.isdecimal()
            else _LETTER
            if regex.match(_LETTER, character)
            else "(?!)"
        )

    return regex.compile(f"(?<!{edge(word[:1])}){regex.escape(word)}(?!{edge(word[-1:])})").search


def _scores(snapshot: Snapshot, text: str) -> dict[Entry, tuple[float, float]]:
    """Each entry that is like some sentence, with its score and its share of that sentence."""
    index, scores = inventory(snapshot).index, dict[Entry, tuple[float, float]]()
    for said in map(keywords, sentences(text)[: search.SENTENCES_READ]):
        for entry, words in words_of(snapshot).items():
            if said.isdisjoint(words):
                continue
            own = words | (said & entry.title_words)
            share = index.coverage(said, own)
            # Words that many entries have weigh little, yet those entries are on the same subject.
            has_most = len(said & own) > max(1, len(said) / 2)
            if score := search.likeness(index, said, own) or has_most * share / 2:
                scored = round(score, 3), share
                scores[entry] = max(scored, scores.get(entry, scored))
    return scores


def _lines_of(memories: Iterable[Claim]) -> set[tuple[str, int | None]]:
    return {(memory.path, line) for memory in memories for line in line_numbers(memory)}
