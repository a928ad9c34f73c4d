"""Fetches the rows of several ids in one query, since each query scans its table."""

from collections.abc import Collection

from memlens.records import Message
from memlens.store.snapshot import Row, Snapshot


def rows_in(snapshot: Snapshot, table: str, column: str, values: Collection[str]) -> list[Row]:
    if not values:
        return []
    marks = ", ".join("?" * len(values))
    return snapshot.rows(f"FROM {table} WHERE {column} IN ({marks})", list(values))


def messages_by_id(snapshot: Snapshot, ids: Collection[str]) -> dict[str, Message]:
    return {row["id"]: Message(**row) for row in rows_in(snapshot, "messages", "id", ids)}
