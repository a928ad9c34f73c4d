"""Changes single texts in claude-mem's database. Its own API can only delete a whole row."""

import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from sqlite3 import Connection

from memlens.errors import MemlensError
from memlens.reading.database import quoted
from memlens.vendor.fixing import Copy, Fixing, Store

from .rows import COLUMNS, OBSERVATIONS, Cell, Row, epoch_of, project_of, texts_in


def _texts(store: Connection) -> dict[str, str]:
    return {
        cell.id: text
        for table in COLUMNS
        for row in _rows(store, table)
        for cell, text in texts_in(table, row)
    }


def _rewrite(store: Connection, copies: Sequence[Copy]) -> None:
    """The database's own triggers keep its full-text indexes in step."""
    for copy in copies:
        if copy.is_new:
            _add(store, copy.memory.project, copy.text)
    cells = {Cell.of(str(c.memory.native_id)): c.text for c in copies if not c.is_new}
    for cell in cells:
        _refuse_if_synced(store, cell)
    _put(store, cells)


def _restore(store: Connection, backup: Connection, names: Sequence[str]) -> None:
    cells, earlier = list(map(Cell.of, names)), _texts(backup)
    for cell in cells:
        if not _row(store, cell):
            _insert(store, cell.table, _row(backup, cell))
    _put(store, {cell: earlier.get(cell.id, "") for cell in cells})


def _put(store: Connection, texts: dict[Cell, str]) -> None:
    for cell, text in texts.items():
        value = text or None
        if cell.fact is not None:
            # A removed fact leaves its place empty, so that the others keep their ids.
            facts = json.loads(_row(store, cell)["facts"], strict=False)
            facts[cell.fact] = text
            value = json.dumps(facts, ensure_ascii=False, separators=(",", ":"))
        update = f"UPDATE {cell.table} SET {quoted(cell.column)} = ? WHERE id = ?"
        store.execute(update, [value, cell.row])
    for cell in texts:
        if not any(texts_in(cell.table, _row(store, cell))):
            store.execute(f"DELETE FROM {cell.table} WHERE id = ?", [cell.row])


def _add(store: Connection, project: str | None, title: str) -> None:
    """A new observation. It needs a session, and a type and concept to be sent at the start."""
    own = [row for row in _rows(store, OBSERVATIONS) if project_of(row) == (project or "")]
    if not own:
        raise MemlensError("Nothing was written: the project has no observation to add one beside.")
    latest, now = max(own, key=epoch_of), datetime.now(UTC)
    sessions = {name: latest.get(name) for name in ("memory_session_id", "sdk_session_id")}
    row = sessions | dict.fromkeys(("facts", "files_read", "files_modified"), "[]")
    row |= {"project": project or "", "title": title}
    row |= {"type": "discovery", "concepts": '["what-changed"]'}
    row["created_at"] = now.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    row["created_at_epoch"] = int(now.timestamp() * 1000)
    _insert(store, OBSERVATIONS, {name: value for name, value in row.items() if name in latest})


def _refuse_if_synced(store: Connection, cell: Cell) -> None:
    """Cloud sync would not carry the edit, so every other device would keep the old text."""
    kind = "observation" if cell.table == OBSERVATIONS else "summary"
    is_remote = _row(store, cell).get("origin_device_id") is not None
    # `synced_at` does not tell: an upgrade sets it on every row, with or without sync.
    where = "WHERE kind = ? AND origin_local_id = ?"
    if is_remote or list(_rows(store, "sync_entity_heads", where, kind, str(cell.row))):
        call = "on the device that made it" if is_remote else f"by DELETE /api/{kind}/{cell.row}"
        raise MemlensError(
            f"Nothing was written. The {kind} {cell.row} is in claude-mem's cloud sync, which "
            f"would keep the old text. Have claude-mem's worker delete all of it, {call}."
        )


def _rows(store: Connection, table: str, where: str = "", *values: object) -> Iterator[Row]:
    names = [row[1] for row in store.execute(f"PRAGMA table_info({table})")]
    query = f"SELECT {', '.join(map(quoted, names))} FROM {table} {where}"
    for row in store.execute(query, values) if names else ():
        yield dict(zip(names, row, strict=True))


def _row(store: Connection, cell: Cell) -> Row:
    return next(iter(list(_rows(store, cell.table, "WHERE id = ?", cell.row))), {})


def _insert(store: Connection, table: str, row: Row) -> None:
    names, slots = ", ".join(map(quoted, row)), ", ".join("?" * len(row))
    store.execute(f"INSERT INTO {table} ({names}) VALUES ({slots})", list(row.values()))


FIXING = Fixing(
    syntax=None,
    store=Store(texts=_texts, rewrite=_rewrite, restore=_restore),
    caution=(
        "claude-mem's vector index keeps the old words, so they can still lead a search to the "
        "corrected row. To rebuild it, stop claude-mem and delete the folder chroma and the file "
        "chroma-sync-state.json beside the database. Your prompts, stored tool output, backups "
        "and corpora are not changed, and the assistant can find the old words in all but backups."
    ),
)
