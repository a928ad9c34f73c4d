"""Which two snapshots are one assistant at two times."""

from datetime import datetime

from memlens.store.snapshot import Snapshot


def shared_memories(first: Snapshot, second: Snapshot) -> int:
    ours, theirs = (
        {row["text"] for row in side.rows("SELECT text FROM claims")} for side in (first, second)
    )
    return len(ours & theirs)


def likely_pair(snapshot: Snapshot, others: list[Snapshot]) -> list[str | None]:
    """The names of this snapshot and its closest relative, the earlier first.

    The first is None if no other snapshot shares a memory with this one.
    """
    shared = {other: shared_memories(snapshot, other) for other in others}
    closest = max(others, key=shared.__getitem__, default=None)
    if not closest or not shared[closest]:
        return [None, snapshot.name]
    return [side.name for side in sorted((closest, snapshot), key=_age)]


def _age(snapshot: Snapshot) -> tuple[datetime, str]:
    [row] = snapshot.rows(
        """SELECT greatest((SELECT max("time") FROM messages),
                           (SELECT max(written_at) FROM claims)) AS latest"""
    )
    return row["latest"] or datetime.min, snapshot.manifest.imported_at
