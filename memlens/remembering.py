"""Keeps what is worked out from a snapshot for as long as that snapshot is open."""

from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import TypeVar
from weakref import WeakKeyDictionary

from memlens.store.snapshot import Snapshot

Kept = TypeVar("Kept")


def per_snapshot(work_out: Callable[[Snapshot], Kept]) -> Callable[[Snapshot], Kept]:
    """The result must not refer to the snapshot, or neither would ever be freed."""
    kept: WeakKeyDictionary[Snapshot, Kept] = WeakKeyDictionary()
    turns: WeakKeyDictionary[Snapshot, RLock] = WeakKeyDictionary()

    @wraps(work_out)
    def recall(snapshot: Snapshot) -> Kept:
        # A page waits for what another thread has begun, and does not do it again.
        with turns.setdefault(snapshot, RLock()):
            if snapshot not in kept:
                kept[snapshot] = work_out(snapshot)
        return kept[snapshot]

    return recall
