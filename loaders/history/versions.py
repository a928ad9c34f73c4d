"""Turns the logged versions of a file into changes, a statement at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from memlens.language.words import keywords
from memlens.reading.blocks import Block
from memlens.reading.collector import Collector
from memlens.reading.pieces import passage_kind, pieces
from memlens.records import Action, Claim, Message, View

from .entries import HistoryEntry, LoggedChange, MemoryHistory, Wording
from .storing import ExportedFile, store

# The share of the shorter statement's words that a new wording must keep to count as a rewrite.
REWRITE_OVERLAP = 0.3
# A word in more new statements than this does not show which of them replaced an old one.
COMMON_WORD = 50


@dataclass(frozen=True, slots=True)
class FileVersions:
    """A file's statements before one logged call and after it."""

    message: Message
    time: datetime | None
    before: list[str]
    after: list[str]


def statements(blocks: Iterable[Block], *, in_diary: bool = False) -> list[str]:
    """The texts of the claims that `Collector.block` makes of these blocks."""
    prose = (block for block in blocks if block.is_prose)
    texts = (piece.text for block in prose for piece in pieces(block))
    return [text for text in texts if not passage_kind(text, in_diary=in_diary)]


def replay_versions(
    out: Collector,
    view: View,
    path: str,
    claims: list[Claim],
    versions: list[FileVersions],
    failed: Iterable[LoggedChange] = (),
) -> list[tuple[HistoryEntry, Claim]]:
    """Store the history of a file that now holds `claims`. Give its versions oldest first."""
    history = MemoryHistory(changes=list(failed))
    for call in versions:
        for old, new in _changes(call.before, call.after):
            action: Action = "replace" if old and new else "add" if new else "remove"
            history.apply(
                LoggedChange(call.message, call.time, action, "applied", new or old),
                Wording(new) if new else None,
                history.entry(Wording(old)) if old else None,
            )
    by_text: dict[str, list[Claim]] = {}
    for claim in claims:
        by_text.setdefault(claim.text, []).append(claim)
    vanished = "No longer in the file; no change that removed it was logged."
    return store(out, view, history, ExportedFile(path, by_text, vanished))


def _changes(before: list[str], after: list[str]) -> Iterator[tuple[str | None, str | None]]:
    """Pairs of an old and a new statement. One that only moved within the file is no change."""
    kept = set(before) & set(after)
    # Each changed statement goes with the others that follow the same unchanged one.
    removed, added = _by_place(before, kept), _by_place(after, kept)
    for place in dict.fromkeys([None, *after]):
        if place in removed or place in added:
            yield from _paired(removed.get(place, []), added.get(place, []))


def _by_place(texts: list[str], kept: set[str]) -> dict[str | None, list[str]]:
    groups: dict[str | None, list[str]] = defaultdict(list)
    place = None
    for text in dict.fromkeys(texts):
        if text in kept:
            place = text
        else:
            groups[place].append(text)
    return groups


def _paired(removed: list[str], added: list[str]) -> Iterator[tuple[str | None, str | None]]:
    words = {text: keywords(text) for text in (*removed, *added)}

    def overlap(old: str, new: str) -> float:
        return len(words[old] & words[new]) / max(1, min(len(words[old]), len(words[new])))

    having: dict[str, list[int]] = defaultdict(list)
    for number, new in enumerate(added):
        for word in words[new]:
            having[word].append(number)
    scored = []
    for old in removed:
        telling = (having[word] for word in words[old] if len(having[word]) <= COMMON_WORD)
        scored += [(overlap(old, added[n]), old, added[n]) for n in sorted(set(chain(*telling)))]
    replaces: dict[str, str] = {}
    taken: set[str] = set()
    for score, old, new in sorted(scored, key=lambda pair: -pair[0]):
        if score >= REWRITE_OVERLAP and new not in replaces and old not in taken:
            replaces[new] = old
            taken.add(old)
    yield from ((old, None) for old in removed if old not in taken)
    yield from ((replaces.get(new), new) for new in added)
