"""Which two snapshots are one assistant at two times, and which of them came first."""

import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from memlens.errors import MemlensError
from memlens.store import catalog
from memlens.store.manifest import Manifest
from memlens.store.snapshot import Snapshot

# Two assistants of one person share a few memories.
SHARED = 1 / 3


class Order(NamedTuple):
    earlier: str
    later: str
    # Why the other order is possible too.
    doubt: str | None = None


def shared_memories(first: Snapshot, second: Snapshot) -> int:
    return len(_texts(first) & _texts(second))


def closest_relative(snapshot: Snapshot, stored: list[Manifest]) -> str | None:
    """The import of the same path before this one, or else the one that shares most memories."""
    own = snapshot.manifest
    by_time = sorted((m for m in stored if m.name != own.name), key=lambda m: m.imported_at)
    before = [other for other in by_time if other.imported_at <= own.imported_at]
    nearest_first = [*reversed(before), *by_time[len(before) :]]
    if same_path := [other for other in nearest_first if _are_one_export(own, other)]:
        return same_path[0].name
    ours, shared = _texts(snapshot), {}
    for other in nearest_first:
        if set(other.layouts) & set(own.layouts) or _share_name(own, other):
            # One damaged snapshot must not hide the others.
            with suppress(MemlensError):
                theirs = _texts(catalog.open_snapshot(other.name))
                enough = 0 if _share_name(own, other) else SHARED * max(len(ours), len(theirs))
                shared[other.name] = len(ours & theirs) * (len(ours & theirs) >= enough)
    return max(filter(shared.get, shared), key=shared.__getitem__, default=None)


def in_order(one: Snapshot, other: Snapshot) -> Order:
    """The order of import, unless the second import looks like an old backup.

    Deleting the newest note makes an export look older, so lacking something is no sign of age.
    """
    first, second = sorted((one, other), key=lambda side: side.manifest.imported_at)
    if _are_one_export(first.manifest, second.manifest) or _newest(second) >= _newest(first):
        return Order(first.name, second.name)
    doubt = (
        f"“{second.name}” was imported last, but “{first.name}” has newer dates in it. "
        "Check which is the earlier."
    )
    if _share_name(first.manifest, second.manifest) or _texts(second) <= _texts(first):
        return Order(first.name, second.name, doubt)
    return Order(second.name, first.name, doubt)


def _are_one_export(first: Manifest, second: Manifest) -> bool:
    """Whether they were read from one place, or are versions of one export."""
    is_version = (first.version_of or first.name) == (second.version_of or second.name)
    return is_version or (bool(first.sources) and set(first.sources) == set(second.sources))


def _share_name(first: Manifest, second: Manifest) -> bool:
    """An upload keeps no path, but a second one of its name gets a number or a date."""
    ours, theirs = ({m.name, re.sub(r"(-[1-9]\d?| \(.*\))$", "", m.name)} for m in (first, second))
    return not ours.isdisjoint(theirs)


def _texts(snapshot: Snapshot) -> set[str]:
    return {row["text"] for row in snapshot.rows("SELECT text FROM claims")}


def _newest(snapshot: Snapshot) -> datetime:
    [row] = snapshot.rows(
        """SELECT greatest((SELECT max("time") FROM messages),
                           (SELECT max(written_at) FROM claims)) AS latest"""
    )
    return row["latest"] or datetime.min
