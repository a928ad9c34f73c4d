"""Which copy of a repeated entry stays, and what only the others say."""

import re
from typing import NamedTuple

from memlens.fixing.tidying.entries import Entry
from memlens.language.words import tokens
from memlens.records import REACHES

_LINK = re.compile(r"\]\(([^()\s]+)\)")
# A card of thousands of copies is seldom more than a few wordings.
KEEPERS_TRIED = 50


class Repeat(NamedTuple):
    kept: Entry
    # The words that only the copy has.
    own_words: list[str]
    # Among them is a name, a value or a link, which no other wording can stand for.
    has_own_facts: bool
    is_same: bool

    def in_words(self) -> str:
        """What to show beside the copy."""
        said = "The same" if self.is_same else f"“{' '.join(self.kept.text.split())}”"
        return f"{said} stays in {self.kept.written.place}."


def repeats(copies: list[Entry], fullest: Entry | None) -> dict[Entry, Repeat]:
    """For each copy that can go, the entry that stays in its place."""

    def rank(entry: Entry) -> tuple[bool, int, bool, int]:
        memory = entry.written
        reach = REACHES.index(memory.reach)
        return not memory.view.authored, reach, entry is not fullest, -len(_said(entry))

    kept: list[Entry] = []
    going = {}
    for entry in sorted(copies, key=rank):
        tried = (_compare(entry, other) for other in kept[:KEEPERS_TRIED] if _covers(other, entry))
        repeat = min(tried, key=lambda r: (not r.is_same, len(r.own_words)), default=None)
        if repeat and not entry.is_fixed and not (entry is fullest and repeat.own_words):
            going[entry] = repeat
        if entry not in going or going[entry].has_own_facts:
            kept.append(entry)
    return going


def _covers(kept: Entry, copy: Entry) -> bool:
    """Whether every session that gets the copy also gets the other."""
    ours, theirs = kept.written, copy.written
    is_shared = ours.owner in (None, theirs.owner) and ours.project in (None, theirs.project)
    return is_shared and REACHES.index(ours.reach) <= REACHES.index(theirs.reach)


def _said(entry: Entry) -> str:
    return " ".join([*(memory.text for memory in entry.memories), *entry.asides])


def _compare(copy: Entry, kept: Entry) -> Repeat:
    has = {token.stem for token in tokens(_said(kept))}
    # Small words count too, since "not" or "before" can be all the difference.
    own = [t for t in tokens(_said(copy)) if t.stem not in has and t.kind != "mark"]
    links = [link for link in _LINK.findall(copy.text) if link not in kept.text]
    words = list(dict.fromkeys([*(token.text or token.lower for token in own), *links]))
    has_facts = bool(links) or any(token.kind in ("name", "value") for token in own)
    return Repeat(kept, words, has_facts, _spelling(copy) == _spelling(kept))


def _spelling(entry: Entry) -> list[str]:
    return entry.text.rstrip(".。").split()
