"""Recognises Mem0's files, and gathers their rows."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.database import defines, open_database
from memlens.reading.decode import as_text
from memlens.reading.export import Export, name_of

from ..replies import Listing, Row, has, replies, rows_of
from .layout import HISTORY, MEMORIES

# What the library's get_all and the REST server return at most, without saying so.
SILENT_LIMITS = (20, 1000)
LIST_KEYS = ("results", "memories")


@dataclass(slots=True)
class StoreContents:
    # Each row comes with the file that held it.
    memories: dict[str, tuple[str, Row]] = field(default_factory=dict)
    changes: dict[str, dict[str, tuple[str, Row]]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    messages: list[tuple[str, Row]] = field(default_factory=list)
    # False if the rows are only those that a search or an add returned.
    has_list: bool = False


def find_files(export: Export) -> list[str]:
    lists = [
        path
        for path, reply in replies(export, "memory", "new_memory")
        if _is_history(rows := rows_of(reply, *LIST_KEYS)) or _is_memories(rows)
    ]
    databases = [
        path
        for path in export.paths
        if name_of(path).lower().startswith("history") or path in export.loose
        if defines(export, path, "history", "memory_id", "old_memory", "new_memory")
    ]
    return [*lists, *databases]


def gather(out: Collector, paths: list[str]) -> StoreContents:
    store = StoreContents()
    listings: dict[str, Listing] = defaultdict(Listing)
    saved = {path: rows_of(out.export.json(path), *LIST_KEYS) for path in paths}
    for path in sorted(paths, key=lambda path: _is_partial(saved[path])):
        rows = saved[path]
        with out.reading(path, MEMORIES if _is_memories(rows) else HISTORY) as file:
            file.chars = out.export.members[path].size
            if not rows:
                _read_database(out, path, store)
            elif _is_history(rows):
                _add_changes(store, path, rows)
            else:
                store.has_list |= not _is_partial(rows)
                listing = listings[as_text(rows[0].get("user_id"))]
                _add_memories(out, store, path, rows, listing)
    for listing in listings.values():
        listing.warn_if_cut_short(out, "memories", "mem0")
    return store


def _add_memories(
    out: Collector, store: StoreContents, path: str, rows: list[Row], listing: Listing
) -> None:
    for row in rows:
        if as_text(row.get("memory")).strip() and row.get("event") != "DELETE":
            _, kept = store.memories.setdefault(str(row.get("id")), (path, row))
            # Two saves of one store: the later wording is the present one.
            if (changed_at(row) or datetime.min) > (changed_at(kept) or datetime.max):
                store.memories[str(row.get("id"))] = path, row
    listing.add(path, out.export.json(path), rows, "count")
    if len(rows) in SILENT_LIMITS and listing.total is None and not _is_partial(rows):
        out.warn(
            path,
            None,
            f"This export is probably cut short: it has exactly {len(rows):,} rows, where Mem0 "
            "stops without saying so. Pass a larger top_k to get_all.",
        )


def _read_database(out: Collector, path: str, store: StoreContents) -> None:
    with open_database(out.export, path) as database:
        _add_changes(store, path, list(database.rows("history")))
        if database.has("messages"):
            known = {row.get("id") for _, row in store.messages}
            store.messages += [
                (path, r) for r in database.rows("messages") if r.get("id") not in known
            ]


def _add_changes(store: StoreContents, path: str, rows: list[Row]) -> None:
    for number, row in enumerate(rows):
        name = str(row.get("id") or f"{path} {number}")
        store.changes[str(row.get("memory_id"))].setdefault(name, (path, row))


def changed_at(row: Row) -> datetime | None:
    return to_utc(row.get("updated_at")) or to_utc(row.get("created_at"))


def _is_history(rows: list[Row]) -> bool:
    return has(rows, "memory_id", "new_memory", "event")


def _is_memories(rows: list[Row]) -> bool:
    marks = ("hash", "user_id", "agent_id", "event", "categories")
    return any(has(rows, "id", "memory", mark) for mark in marks) and not _is_history(rows)


def _is_partial(rows: list[Row]) -> bool:
    return any(row.get("score") is not None or "event" in row for row in rows[:1])
