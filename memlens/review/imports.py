"""Which imports show the same assistant again, so that a judgement can follow it there."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import PurePath

from memlens.errors import MemlensError
from memlens.store import catalog
from memlens.store.caching import per_snapshot
from memlens.store.fix_journal import wording_digest
from memlens.store.snapshot import Snapshot

SAMPLE_SIZE = 24
# Two assistants of one person share a few memories; one assistant keeps most of its own.
SHARED = 1 / 3
# An undo names the wordings that it put back in the same way.
digest = wording_digest


@dataclass(frozen=True, slots=True)
class Sighting:
    """An import, with just enough to know its assistant after the snapshot is removed."""

    export: str
    imported_at: str
    layouts: list[str]
    paths: list[str]
    last_message: datetime | None
    # Digests of some of its memories.
    sample: list[str]


def sighting(snapshot: Snapshot) -> Sighting:
    return _sighting_and_digests(snapshot)[0]


def same_assistant(seen: Sighting, snapshot: Snapshot) -> bool:
    here, digests = _sighting_and_digests(snapshot)
    if set(seen.layouts).isdisjoint(here.layouts):
        return False
    shared = len(digests.intersection(seen.sample))
    return _same_place(seen, here) or shared >= max(1, SHARED * len(seen.sample))


class Imports:
    """The stored imports, and the one at hand, each opened only if it is needed."""

    def __init__(self, at_hand: Snapshot | None) -> None:
        self._open = {at_hand.manifest.imported_at: at_hand} if at_hand else {}
        manifests = [*catalog.list_snapshots(), *([at_hand.manifest] if at_hand else [])]
        self._manifests = dict(sorted({m.imported_at: m for m in manifests}.items()))
        self.newest = max(self._manifests, default="")

    def after(self, seen: Sighting, checked: str) -> Iterator[Snapshot]:
        """The same assistant's imports since `checked`, oldest first."""
        for time, manifest in self._manifests.items():
            if time <= max(checked, seen.imported_at) or not {*manifest.layouts} & {*seen.layouts}:
                continue
            with suppress(MemlensError):
                self._open[time] = self._open.get(time) or catalog.open_snapshot(manifest.name)
            snapshot = self._open.get(time)
            if snapshot and same_assistant(seen, snapshot) and not _is_older(snapshot, seen):
                seen = sighting(snapshot)
                yield snapshot


def latest_import(snapshot: Snapshot) -> str | None:
    """The name of the newest import from the same files, if it is not this one."""
    paths = _paths(snapshot)
    again = (m for m in catalog.list_snapshots() if paths and m.sources == paths)
    newest = next(again, snapshot.manifest)
    return newest.name if newest.imported_at > snapshot.manifest.imported_at else None


def under_its_name_now(seen: Sighting) -> Sighting:
    """After a refresh, what was seen is an earlier version, with a name of its own."""
    kept = (m for m in catalog.earlier_versions(seen.export) if m.imported_at == seen.imported_at)
    return next((replace(seen, export=version.name) for version in kept), seen)


def _same_place(first: Sighting, second: Sighting) -> bool:
    return first.export == second.export or not set(first.paths).isdisjoint(second.paths)


def _is_older(snapshot: Snapshot, seen: Sighting) -> bool:
    """Whether it is an old backup, which says nothing about today whenever it is imported."""
    here = sighting(snapshot)
    if _same_place(seen, here) or not (here.last_message and seen.last_message):
        return False
    return here.last_message < seen.last_message


@per_snapshot
def _sighting_and_digests(snapshot: Snapshot) -> tuple[Sighting, set[str]]:
    manifest = snapshot.manifest
    digests = {digest(row["text"]) for row in snapshot.rows("SELECT DISTINCT text FROM claims")}
    [row] = snapshot.rows('SELECT max("time") AS last FROM messages')
    sample = sorted(digests)[:SAMPLE_SIZE]
    paths = _paths(snapshot)
    seen = Sighting(
        manifest.name, manifest.imported_at, manifest.layouts, paths, row["last"], sample
    )
    return seen, digests


def _paths(snapshot: Snapshot) -> list[str]:
    """The sources that are real paths. An upload's is only a name, which other exports share."""
    return [source for source in snapshot.manifest.sources if PurePath(source).is_absolute()]
