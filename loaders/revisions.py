"""Turns a file's logged versions into writes and earlier wordings, a statement at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain

from memlens.language.dates import day
from memlens.language.words import keywords
from memlens.reading.blocks import Block
from memlens.reading.collector import Collector
from memlens.reading.pieces import passage_kind, pieces
from memlens.records import Claim, Message, View, Write

# The share of the shorter statement's words that a new wording must keep to count as a rewrite.
REWRITE_OVERLAP = 0.3
# A word in more new statements than this does not show which of them replaced an old one.
COMMON_WORD = 50


@dataclass(frozen=True, slots=True)
class Revision:
    """One logged change: the file's statements before it and after it."""

    message: Message
    time: datetime | None
    before: list[str]
    after: list[str]


def statements(blocks: Iterable[Block], *, in_diary: bool = False) -> list[str]:
    """The texts of the claims that `Collector.block` makes of these blocks."""
    prose = (block for block in blocks if block.is_prose)
    texts = (piece.text for block in prose for piece in pieces(block))
    return [text for text in texts if not passage_kind(text, in_diary=in_diary)]


def log_revisions(
    out: Collector, view: View, path: str, current: list[Claim], revisions: list[Revision]
) -> dict[str, Message]:
    """Record each change, oldest first. Returns the message that last wrote each claim, by id."""
    by_text: dict[str, list[Claim]] = defaultdict(list)
    for claim in current:
        by_text[claim.text].append(claim)
    in_file = set(by_text)

    def claims_of(text: str) -> list[Claim]:
        if text not in by_text:
            note = "No longer in the file; no change that removed it was logged."
            gone = out.claim(view, path, text, reach="stored", status="historical", note=note)
            by_text[text].append(gone)
        return by_text[text]

    writers: dict[str, Message] = {}
    for revision in revisions:
        for old, new in _changes(revision.before, revision.after):
            ended = claims_of(old)[0] if old else None
            if ended and old not in in_file:
                retire(ended, bool(new), revision.time)
            written: list[Claim | None] = [*claims_of(new)] if new else [None]
            for wording in written:
                out.records.writes.append(_write(view, revision, ended, wording))
                if wording:
                    wording.written_at = revision.time
                    wording.time_basis = "logged" if revision.time else None
                    writers[wording.id] = revision.message
    return writers


def _write(view: View, revision: Revision, old: Claim | None, new: Claim | None) -> Write:
    return Write(
        message=revision.message.id,
        time=revision.time,
        layout=view.layout,
        view=view.name,
        action="replace" if old and new else "add" if new else "remove",
        text=new.text if new else old.text if old else None,
        claim=new.id if new else None,
        old_claim=old.id if old else None,
    )


def retire(claim: Claim, replaced: bool, time: datetime | None) -> None:
    verb = "Replaced" if replaced else "Removed"
    claim.status = "superseded" if replaced else "historical"
    claim.ended_at = time
    claim.note = f"{verb} on {day(time)}." if time else f"{verb}."


def _changes(before: list[str], after: list[str]) -> Iterator[tuple[str | None, str | None]]:
    """Pairs of an old and a new statement. One that only moved within the file is no change."""
    kept = set(before) & set(after)
    # Each changed statement goes with the others that follow the same unchanged one.
    removed, added = _by_place(before, kept), _by_place(after, kept)
    for place in (one for one in dict.fromkeys([None, *after]) if one in removed or one in added):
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
