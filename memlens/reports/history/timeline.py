"""When each memory came and went, and memory as it stood on a day."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import Literal, NamedTuple

from memlens.language.dates import day, local, moment
from memlens.records import REACHES, Claim, Write
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

Action = Literal["added", "returned", "replaced", "removed", "failed"]
Known = Literal["write", "logged", "first-seen", "day", "claimed"]
ACTIONS: dict[Action, str] = {
    "added": "Added",
    "returned": "Back after removal",
    "replaced": "Replaced",
    "removed": "Removed",
    "failed": "Not saved",
}
_WRITTEN: dict[str, Action] = {"add": "added", "replace": "replaced", "remove": "removed"}


class Event(NamedTuple):
    time: datetime
    action: Action
    known: Known
    text: str
    owner: str | None
    # The memory that began, and the one that ended.
    memory: Claim | None = None
    old: Claim | None = None
    # If it was only seen at `time`, the last time at which it had not yet happened.
    after: datetime | None = None

    @property
    def local_day(self) -> date:
        return local(self.time).date()

    @property
    def when(self) -> str:
        if self.known == "first-seen":
            by = moment(self.time)
            return f"Between {moment(self.after)} and {by}" if self.after else f"By {by}"
        return day(self.time) if self.known in ("day", "claimed") else moment(self.time)


@dataclass(frozen=True, slots=True)
class Day:
    """Memory at the end of a day, by this computer's clock."""

    date: date
    held: list[Claim]
    # The export does not say whether these had come yet, or had already gone.
    uncertain: list[Claim]
    # By id, what has since ended one of them.
    ended: dict[str, Event]
    # The ids of those that had been replaced by then. A file can keep one all the same.
    replaced: set[str]


@dataclass(frozen=True)
class Timeline:
    # The oldest first.
    events: list[Event]
    memories: list[Claim]

    @cached_property
    def undated(self) -> list[Claim]:
        dated = {event.memory for event in self.events}
        return [memory for memory in self.memories if memory not in dated]

    def on(self, chosen: date) -> Day:
        was = [(m, _was_held(m, life, chosen)) for m, life in self._lives.items()]
        coming = (event for event in reversed(self.events) if event.local_day > chosen)
        replaced: set[str] = set()
        for event in self.events:
            if event.memory and event.local_day <= chosen:
                replaced.discard(event.memory.id)
                replaced |= {event.old.id} if event.old else set()
        return Day(
            chosen,
            held=[memory for memory, held in was if held],
            uncertain=[memory for memory, held in was if held is None],
            ended={event.old.id: event for event in coming if event.old},
            replaced=replaced,
        )

    @cached_property
    def _lives(self) -> dict[Claim, list[Event]]:
        lives: dict[Claim, list[Event]] = {m: [] for m in sorted(self.memories, key=_reading_order)}
        for event in self.events:
            for memory in (event.memory, event.old):
                if memory in lives:
                    lives[memory].append(event)
        return lives


def timeline(snapshot: Snapshot, owner: str | None = None) -> Timeline:
    held = inventory(snapshot)
    memories = [m for m in held.memories if m.view.role != "dreams"]
    events = list(_logged(snapshot))
    begun, ended = {event.memory for event in events}, {event.old for event in events}
    starts = {m: _start(m, m.written_at) for m in memories if m.written_at and m not in begun}
    for link in snapshot.rows("SELECT src, dst FROM links WHERE kind = 'supersedes' ORDER BY ALL"):
        new, old = held.by_id[link["src"]], held.by_id[link["dst"]]
        if new in starts and not starts[new].old and old not in ended:
            starts[new] = starts[new]._replace(action="replaced", old=old)
            ended.add(old)
    events += starts.values()
    events += [end for m in memories if m not in ended and not m.is_held and (end := _end(m))]
    events.sort(key=lambda event: event.time)
    return Timeline(
        [event for event in _with_returns(events) if owner is None or event.owner in (owner, None)],
        [memory for memory in memories if owner is None or memory.owner in (owner, None)],
    )


def _reading_order(memory: Claim) -> tuple[str, int, int, datetime]:
    view = memory.view
    return (
        view.owner or "",
        REACHES.index(view.reach),
        view.position,
        memory.written_at or datetime.min,
    )


def _logged(snapshot: Snapshot) -> Iterator[Event]:
    held = inventory(snapshot).by_id
    query = """SELECT writes.* REPLACE (coalesce(messages.owner, writes.owner) AS owner)
               FROM writes LEFT JOIN messages ON id = message
               WHERE writes."time" IS NOT NULL AND outcome <> 'unchanged' ORDER BY position"""
    for row in snapshot.rows(query):
        write = Write(**row)
        new, old = held.get(write.claim or ""), held.get(write.old_claim or "")
        action = _WRITTEN[write.action]
        if write.outcome != "applied" and not (write.outcome == "unconfirmed" and (new or old)):
            action, new, old = "failed", None, None
        subject = new or old
        yield Event(
            time=row["time"],
            action=action,
            known="write",
            text=subject.statement if subject else write.text or "(The log omits its words.)",
            owner=subject.owner if subject else write.owner,
            memory=new,
            old=None if old is new else old,
        )


def _start(memory: Claim, written: datetime) -> Event:
    return Event(
        time=written,
        action="added",
        known=memory.time_basis or "logged",
        text=memory.statement,
        owner=memory.owner,
        memory=memory,
        after=memory.written_after,
    )


def _end(memory: Claim) -> Event | None:
    if not (ended := memory.ended_at):
        return None
    return Event(
        # It cannot have gone before it came.
        time=max(ended, memory.written_at or ended),
        action="removed",
        known="first-seen" if memory.ended_by else "logged",
        text=memory.statement,
        owner=memory.owner,
        old=memory,
    )


def _with_returns(events: list[Event]) -> Iterator[Event]:
    gone: set[tuple[object, str]] = set()
    for event in events:
        new, old = event.memory, event.old
        came_back = new and gone and (new.view, new.cluster) in gone
        yield event._replace(action="returned") if came_back else event
        if old:
            gone.add((old.view, old.cluster))
        if new and gone:
            gone.discard((new.view, new.cluster))


def _was_held(memory: Claim, life: list[Event], end: date) -> bool | None:
    """Whether a memory was held when the day `end` was over. None if the export cannot tell."""
    if memory.is_held:
        if life and life[-1].memory is memory and life[-1].local_day <= end:
            return True
        # A note that was superseded stays in its file.
        life = life[:-1] if life and life[-1].old is memory else life
    past = [event for event in life if event.local_day <= end]
    coming = next((event for event in life if event.local_day > end), None)
    unsure = coming and coming.known == "first-seen" and not _is_later(coming.after, end)
    if not past:
        if coming and coming.memory is memory:
            return None if unsure or coming.known == "claimed" else False
        return False if _is_later(memory.written_after, end) else None
    if past[-1].old is memory:
        return False
    if coming and coming.old is memory:
        return None if unsure and past[-1].local_day < end else True
    return True if memory.is_held or coming or past[-1].local_day == end else None


def _is_later(time: datetime | None, than: date) -> bool:
    return time is not None and local(time).date() > than
