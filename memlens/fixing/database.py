"""Backs up and restores a SQLite store in place, since the assistant may have it open."""

import hashlib
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from memlens.fixing.source import write_new
from memlens.reading.database import quoted
from memlens.vendor.locking import connect

HEADER_BYTES = 100


def back_up(path: Path, copy: Path) -> str:
    """Copies a store and returns its digest. Call it before locking: closing a file unlocks it."""
    write_new(copy, path.read_bytes())
    with suppress(FileNotFoundError):
        write_new(_log_of(copy), _log_of(path).read_bytes())
    with opened(copy) as connection:
        return digest(connection)


def digest(connection: sqlite3.Connection) -> str:
    """A digest of the rows, since the bytes change whenever SQLite tidies up."""
    total = hashlib.sha256()
    for table in _tables(connection):
        rows = sorted(map(ascii, connection.execute(f"SELECT * FROM {table}")))
        total.update(ascii((table, rows)).encode())
    return total.hexdigest()


def opened(copy: Path) -> closing[sqlite3.Connection]:
    return closing(connect(copy))


def restore_rows(connection: sqlite3.Connection, earlier: sqlite3.Connection) -> None:
    """Makes each table as it was earlier. The store's triggers keep its search index in step."""
    for table in _tables(earlier):
        everything = f"SELECT * FROM {table}"
        if set(earlier.execute(everything)) == set(connection.execute(everything)):
            continue
        names = [quoted(column[0]) for column in earlier.execute(everything).description]
        then, now = _rows(earlier, table), _rows(connection, table)
        gone = [row[:1] for row in now - then]
        connection.executemany(f"DELETE FROM {table} WHERE rowid = ?", gone)
        insert = f"INSERT INTO {table} (rowid, {', '.join(names)})"
        connection.executemany(f"{insert} VALUES (?{', ?' * len(names)})", then - now)


def restore_bytes(path: Path, copy: Path) -> None:
    """Once its rows are back, make an idle store the very file that it was. Others are left."""
    with (
        suppress(sqlite3.Error, OSError),
        opened(copy) as earlier,
        closing(connect(path, 0)) as connection,
    ):
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.executescript("BEGIN EXCLUSIVE; COMMIT")
        if digest(connection) != digest(earlier):
            return
        earlier.backup(connection)
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        original = copy.read_bytes()
        with path.open("r+b", buffering=0) as stream:
            # Only the header's change counters differ now.
            if stream.readall()[HEADER_BYTES:] == original[HEADER_BYTES:]:
                stream.seek(0)
                stream.write(original[:HEADER_BYTES])
            connection.close()


def _tables(connection: sqlite3.Connection) -> list[str]:
    """The tables, without search indexes. The counters are last, since an insert changes them."""
    rows = connection.execute("SELECT name, rootpage FROM sqlite_master WHERE type = 'table'")
    pages = dict(rows.fetchall())
    indexes = tuple(f"{name}_" for name, page in pages.items() if not page)
    names = [name for name, page in pages.items() if page and not name.startswith(indexes)]
    return [quoted(name) for name in sorted(names, key=lambda n: (n == "sqlite_sequence", n))]


def _rows(connection: sqlite3.Connection, table: str) -> set[tuple[Any, ...]]:
    return set(connection.execute(f"SELECT rowid, * FROM {table}"))


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")
