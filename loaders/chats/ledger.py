"""Rebuilds a list of memories from the traces that chats keep of it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from memlens.language.compare import has_the_words_of, same_subject
from memlens.language.statement import Part, Statement, read
from memlens.records import Action, Message, Outcome, TimeBasis, Use

# A wording, and which copy of it this is, since a list can hold one sentence twice.
Key = tuple[str, int]

# Products drop the subject when they store a sentence, or put it back.
_SUBJECT = re.compile(r"^(the )?user(['’]s)? ")


@dataclass(frozen=True, slots=True)
class Item:
    """A memory as one trace gives it."""

    text: str
    native_id: str | None = None
    kind: str | None = None
    context: str | None = None
    about: str | None = None
    time: datetime | None = None
    time_basis: TimeBasis | None = None


@dataclass(slots=True, eq=False)
class Entry:
    """One wording that the list has held."""

    item: Item
    path: str
    written_at: datetime | None = None
    time_basis: TimeBasis | None = None
    written_after: datetime | None = None
    last_seen: datetime | None = None
    write: "Step | None" = None
    # A trace other than its own write shows it in memory.
    witnessed: bool = False
    # It is in a list of the present memory, so it is not merely rebuilt.
    listed_now: bool = False
    present: bool = True
    removal: "Step | None" = None
    missing_at: datetime | None = None
    successor: "Entry | None" = None
    # Why it may not be in memory although nothing shows that it left.
    doubt: str | None = None
    uses: list[tuple[str, Use]] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Step:
    call: Message
    action: Action
    outcome: Outcome
    text: str | None
    new: Entry | None = None
    old: Entry | None = None
    # What the person should know about the chat in which it happened.
    remark: str | None = None


class Ledger:
    """Give it the traces oldest first."""

    def __init__(self) -> None:
        self.entries: dict[Key, Entry] = {}
        self.steps: list[Step] = []
        self._complete_at: datetime | None = None

    def present(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if entry.present]

    def find(self, text: str) -> Entry | None:
        return self.entries.get((wording(text), 1))

    def add(self, call: Message, outcome: Outcome, item: Item, old: Entry | None = None) -> Step:
        """A write of `item`, in place of `old` if that is given."""
        step = Step(call, "replace" if old else "add", outcome, item.text)
        self.steps.append(step)
        known = self.find(item.text)
        if old and old is not known:
            self._end(old, step)
        if outcome == "rejected":
            return step
        if known and known.present and not known.doubt:
            step.new = known
            if outcome == "applied":
                known.last_seen = call.time or known.last_seen
                step.outcome = "applied" if step.old else "unchanged"
            return step
        entry = step.new = known or Entry(item, call.path)
        self.entries[wording(item.text), 1] = entry
        entry.write = step
        if outcome != "staged" or not known:
            entry.written_at = entry.last_seen = call.time
            entry.time_basis = "logged" if call.time else None
            entry.present, entry.removal, entry.successor = outcome != "staged", None, None
            entry.doubt = None if outcome == "applied" else "No reply shows that it was saved."
        return step

    def remove(self, call: Message, outcome: Outcome, text: str | None, old: Entry | None) -> None:
        step = Step(call, "remove", outcome, text)
        self.steps.append(step)
        if old:
            self._end(old, step)

    def sight(self, item: Item, path: str, time: datetime | None, copy: int = 1) -> Entry:
        """Memory held this at this time, among other things."""
        key = wording(item.text), copy
        if (entry := self.entries.get(key)) is None:
            entry = self.entries[key] = Entry(item, path, item.time, item.time_basis)
            if time and not item.time:
                entry.written_at, entry.time_basis = time, "first-seen"
            if entry.time_basis == "first-seen":
                entry.written_after = self._complete_at
        if entry.write and entry.write.outcome in ("staged", "unconfirmed"):
            entry.write.outcome = "applied"
        entry.present = entry.witnessed = True
        entry.last_seen, entry.doubt, entry.successor = time or entry.last_seen, None, None
        return entry

    def observe(self, items: Sequence[Item], path: str, time: datetime | None) -> list[Entry]:
        """Memory held exactly these at this time."""
        before = set(self.entries.values())
        copies: dict[str, int] = {}
        listed = []
        for item in items:
            name = wording(item.text)
            copies[name] = copies.get(name, 0) + 1
            listed.append(self.sight(item, path, time, copies[name]))
        arrivals = [entry for entry in listed if entry not in before]
        missing = before.difference(listed)
        for key, entry in list(self.entries.items()) if missing else ():
            if entry in missing and entry.present:
                entry.present, entry.missing_at, entry.removal = False, time, None
                entry.successor = _successor(entry, arrivals)
                self._drop_if_never_stored(key, entry)
        self._complete_at = time or self._complete_at
        return listed

    def settle(self, items: Sequence[Item], path: str) -> None:
        """Memory holds exactly these now."""
        for entry in self.entries.values():
            entry.listed_now = False
        listed = self.observe(items, path, None)
        for entry, item in zip(listed, items, strict=True):
            entry.item, entry.path, entry.listed_now = item, path, True

    def _end(self, old: Entry, step: Step) -> None:
        if step.outcome == "applied":
            step.old, old.removal, old.present = old, step, False
        elif step.outcome == "unconfirmed":
            old.doubt = "A chat tried to remove it, and no reply shows whether that worked."

    def _drop_if_never_stored(self, key: Key, entry: Entry) -> None:
        """A write that was stored in other words, or not at all, leaves no entry of its own."""
        write, heir = entry.write, entry.successor
        if entry.witnessed or not write:
            return
        if heir and not heir.write and _rewords(entry, heir):
            write.outcome = "applied"
            heir.write, heir.written_after = write, None
            heir.written_at, heir.time_basis = entry.written_at, entry.time_basis
        elif write.outcome == "applied":
            return
        else:
            heir = None
        del self.entries[key]
        for step in self.steps:
            step.new = heir if step.new is entry else step.new
            step.old = None if step.old is entry else step.old


@lru_cache(maxsize=4096)
def wording(text: str) -> str:
    return _SUBJECT.sub("", " ".join(text.casefold().split())).rstrip(".。")


@lru_cache(maxsize=4096)
def statement(text: str) -> Statement:
    return read(text)


def _rewords(first: Entry, second: Entry) -> bool:
    ours, theirs = _whole(first), _whole(second)
    return has_the_words_of(ours, theirs) or has_the_words_of(theirs, ours)


def _whole(entry: Entry) -> Part:
    return statement(entry.item.text).whole


def _successor(old: Entry, arrivals: Iterable[Entry]) -> Entry | None:
    """The new entry that has most of the old one's words, if that is half of each."""

    def share(new: Entry) -> float:
        ours, theirs = _whole(old), _whole(new)
        shared = len(ours.stems & theirs.stems) if same_subject(ours, theirs) else 0
        return 1 if _rewords(old, new) else shared / max(1, len(ours.stems), len(theirs.stems))

    return max((new for new in arrivals if share(new) >= 0.5), key=share, default=None)
