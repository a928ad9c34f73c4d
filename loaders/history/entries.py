"""Each wording that a memory has held, with the changes and sightings that show it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

from memlens.language.compare import either_has_the_words, same_subject
from memlens.language.statement import Part, read
from memlens.records import Action, Message, Outcome, TimeBasis, Use

# Chat products drop the subject when they store a sentence, or put it back.
_SUBJECT = re.compile(r"^(the )?user(['’]s)? ")


@dataclass(frozen=True, slots=True)
class Wording:
    """A memory as one call or list gives it."""

    text: str
    native_id: str | None = None
    kind: str | None = None
    context: str | None = None
    about: str | None = None
    time: datetime | None = None
    time_basis: TimeBasis | None = None


@dataclass(slots=True, eq=False)
class HistoryEntry:
    """One wording that the memory has held."""

    key: str
    wording: Wording
    # The export's file that shows it.
    path: str
    written_at: datetime | None = None
    time_basis: TimeBasis | None = None
    written_after: datetime | None = None
    last_seen: datetime | None = None
    write: "LoggedChange | None" = None
    removal: "LoggedChange | None" = None
    # Something other than its own write shows it in memory.
    witnessed: bool = False
    # It is in a list of the present memory, so it is not merely rebuilt.
    listed_now: bool = False
    missing_at: datetime | None = None
    successor: "HistoryEntry | None" = None
    # Why it may not be in memory although nothing shows that it left.
    doubt: str | None = None
    uses: list[tuple[str, Use]] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class LoggedChange:
    message: Message
    time: datetime | None
    action: Action
    outcome: Outcome
    text: str | None
    # What the person should know about the chat in which it happened.
    remark: str | None = None
    # The entries that it wrote and ended, once it is applied.
    new: HistoryEntry | None = None
    old: HistoryEntry | None = None
    # If it did not go through: what it was to replace, and whether the person turned it down.
    old_text: str | None = None
    declined: bool = False


@dataclass(slots=True, eq=False)
class MemoryHistory:
    """The history of one list or file. Give it changes and sightings oldest first."""

    # Texts with one key are one memory.
    key: Callable[[str], str] = str
    # A chat product may merge a write, store it in other words or drop it, and never say so.
    unreliable_log: bool = False
    entries: dict[str, HistoryEntry] = field(default_factory=dict)
    changes: list[LoggedChange] = field(default_factory=list)
    # A memory holds few entries at a time, and its history thousands.
    present: set[HistoryEntry] = field(default_factory=set)
    # The last time at which everything in memory was accounted for.
    complete_at: datetime | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.entries or self.changes)

    def present_in_order(self) -> list[HistoryEntry]:
        return [entry for entry in self.entries.values() if entry in self.present]

    def find(self, text: str) -> HistoryEntry | None:
        return self.entries.get(self.key(text))

    def entry(self, wording: Wording, path: str = "", copy: int = 1) -> HistoryEntry:
        """The entry for a wording, which is made if there is none."""
        # A list can hold one sentence twice, and each copy has an entry of its own.
        key = self.key(wording.text) + (f"\n{copy}" if copy > 1 else "")
        if key not in self.entries:
            self.entries[key] = HistoryEntry(key, wording, path, wording.time, wording.time_basis)
        return self.entries[key]

    def discard(self, entry: HistoryEntry) -> None:
        del self.entries[entry.key]
        self.present.discard(entry)

    def apply(
        self, change: LoggedChange, new: Wording | None = None, old: HistoryEntry | None = None
    ) -> LoggedChange:
        """Log a change that writes `new` and ends `old`, as far as its outcome lets it."""
        self.changes.append(change)
        known = self.find(new.text) if new else None
        if old and old is not known and change.outcome == "applied":
            change.old, old.removal = old, change
            self.present.discard(old)
        elif old and old is not known and change.outcome == "unconfirmed":
            old.doubt = "A chat tried to remove it, and no reply shows whether that worked."
        if not new or change.outcome == "rejected":
            return change
        entry = change.new = self.entry(new, change.message.path)
        if self.unreliable_log and entry in self.present and not entry.doubt:
            if change.outcome == "applied":
                entry.last_seen = change.time or entry.last_seen
                change.outcome = "applied" if change.old else "unchanged"
            return change
        entry.write = change
        if change.outcome != "staged" or not known:
            self._write(entry, change)
        return change

    def sight(
        self, wording: Wording, time: datetime | None, path: str = "", copy: int = 1
    ) -> HistoryEntry:
        """Record that memory held this at this time, among other things."""
        known = len(self.entries)
        entry = self.entry(wording, path, copy)
        if len(self.entries) > known:
            if time and not wording.time:
                entry.written_at, entry.time_basis = time, "first-seen"
            if entry.time_basis == "first-seen":
                entry.written_after = self.complete_at
        if entry.write and entry.write.outcome in ("staged", "unconfirmed"):
            entry.write.outcome = "applied"
        self.present.add(entry)
        entry.witnessed, entry.last_seen = True, time or entry.last_seen
        entry.doubt = entry.successor = None
        return entry

    def observe(
        self, wordings: Sequence[Wording], time: datetime | None, path: str = ""
    ) -> list[HistoryEntry]:
        """Record that memory held exactly these at this time, and return their entries."""
        known, copies, listed = len(self.entries), Counter[str](), []
        for wording in wordings:
            copies[key := self.key(wording.text)] += 1
            listed.append(self.sight(wording, time, path, copies[key]))
        missing, self.present = self.present.difference(listed), set(listed)
        if missing and self.unreliable_log:
            entries = list(self.entries.values())
            for entry in filter(missing.__contains__, entries):
                self.lose(entry, time, _successor(entry, entries[known:]))
                self._drop_if_never_stored(entry)
        self.complete_at = time or self.complete_at
        return listed

    def settle(self, wordings: Sequence[Wording], path: str) -> None:
        """Record that memory holds exactly these now."""
        for entry in self.entries.values():
            entry.listed_now = False
        for entry, wording in zip(self.observe(wordings, None, path), wordings, strict=True):
            entry.wording, entry.path, entry.listed_now = wording, path, True

    def lose(
        self, entry: HistoryEntry, time: datetime | None, successor: HistoryEntry | None
    ) -> None:
        """Record that an entry was gone by this time, though no change removed it."""
        self.present.discard(entry)
        entry.missing_at, entry.removal, entry.successor = time, None, successor

    def _write(self, entry: HistoryEntry, change: LoggedChange) -> None:
        entry.written_at = entry.last_seen = change.time
        entry.time_basis = "logged" if change.time else None
        entry.doubt = None if change.outcome == "applied" else "No reply shows that it was saved."
        if change.outcome != "staged":
            self.present.add(entry)
        if self.unreliable_log:
            # Only an entry that comes back with no write has survived its removal.
            entry.removal = entry.successor = None

    def _drop_if_never_stored(self, entry: HistoryEntry) -> None:
        """Drop the entry of a write that was stored in other words, or not at all."""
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
        self.discard(entry)
        for change in self.changes:
            change.new = heir if change.new is entry else change.new
            change.old = None if change.old is entry else change.old


def chat_history() -> MemoryHistory:
    return MemoryHistory(loose_key, unreliable_log=True)


@lru_cache(maxsize=4096)
def loose_key(text: str) -> str:
    """A sentence without its case, spacing, full stop or opening "the user"."""
    return _SUBJECT.sub("", " ".join(text.casefold().split())).rstrip(".。")


@lru_cache(maxsize=4096)
def _whole(text: str) -> Part:
    return read(text).whole


def _rewords(first: HistoryEntry, second: HistoryEntry) -> bool:
    ours, theirs = _whole(first.wording.text), _whole(second.wording.text)
    return either_has_the_words(ours, theirs)


def _successor(old: HistoryEntry, arrivals: Iterable[HistoryEntry]) -> HistoryEntry | None:
    """The new entry that has most of the old one's words, if that is half of each."""

    def share(new: HistoryEntry) -> float:
        ours, theirs = _whole(old.wording.text), _whole(new.wording.text)
        shared = len(ours.stems & theirs.stems) if same_subject(ours, theirs) else 0
        return 1 if _rewords(old, new) else shared / max(1, len(ours.stems), len(theirs.stems))

    return max((new for new in arrivals if share(new) >= 0.5), key=share, default=None)
