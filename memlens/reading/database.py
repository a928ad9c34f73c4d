"""Reads an export's SQLite files without touching them."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

from memlens.errors import DamagedFileError
from memlens.reading.export import Export, once

COPY_ATTEMPTS = 3
HEADER = b"SQLite format 3\0"
# Reading every row takes a few steps for each byte. Pages that point in circles take for ever.
_STEPS_FOR_A_BYTE, _STEPS_AT_A_TIME = 20, 10_000
_SCHEMA = "SELECT sql FROM sqlite_master"


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def has(self, table: str) -> bool:
        """Whether it has this ordinary table. Views and virtual ones run the export's SQL."""
        query = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ? AND rootpage > 0"
        return self._connection.execute(query, [table]).fetchone() is not None

    def schema(self) -> str:
        return " ".join(row[0] or "" for row in self._connection.execute(_SCHEMA))

    def rows(self, table: str) -> Iterator[dict[str, Any]]:
        """Every row, with whatever columns this version of the vendor's schema has."""
        if not self.has(table):
            raise DamagedFileError(f"The database has no {table} table.")
        # This leaves out generated columns, which are the export's own SQL too.
        columns = self._connection.execute("SELECT name FROM pragma_table_info(?)", [table])
        names = ", ".join(quoted(name) for (name,) in columns)
        yield from map(dict, self._connection.execute(f'SELECT {names} FROM "{table}" NOT INDEXED'))


def is_database(export: Export, path: str) -> bool:
    try:
        with export.stream(path) as stream:
            return stream.read(len(HEADER)) == HEADER
    except DamagedFileError:
        return False


def defines(export: Export, path: str, *words: str) -> bool:
    """True for a SQLite file whose schema holds all these words."""
    if not is_database(export, path):
        return False
    try:
        with open_database(export, path) as database:
            schema = database.schema()
            return all(word in schema for word in words)
    except DamagedFileError:
        return False


@contextmanager
def open_database(export: Export, path: str) -> Iterator[Database]:
    """Open a private copy, with its write-ahead log. Even reading in place would create files."""
    copy = _private_copy(export, path)
    size = sum(file.stat().st_size for file in (copy, Path(f"{copy}-wal")) if file.exists())
    rounds, most = count(), size * _STEPS_FOR_A_BYTE // _STEPS_AT_A_TIME + 1
    try:
        # Read-only, SQLite skips CHECK constraints, which may call functions that it lacks.
        with closing(
            sqlite3.connect(f"{copy.absolute().as_uri()}?mode=ro", uri=True)
        ) as connection:
            connection.set_progress_handler(lambda: next(rounds) > most, _STEPS_AT_A_TIME)
            connection.execute("PRAGMA trusted_schema = OFF")
            connection.row_factory = sqlite3.Row
            connection.text_factory = lambda data: data.decode("utf-8", "replace")
            yield Database(connection)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        cause = "its rows never end" if next(rounds) > most + 1 else error
        raise DamagedFileError(f"The database is damaged: {cause}.") from error


@once
def _copies(_export: Export) -> dict[str, Path]:
    """The private copies so far, kept since several loaders look at one large database."""
    return {}


def _private_copy(export: Export, path: str) -> Path:
    copies = _copies(export)
    if path not in copies:
        copy = export.scratch / uuid4().hex
        copy_at_rest(export, path, copy)
        copies[path] = copy
    return copies[path]


def copy_at_rest(export: Export, path: str, copy: Path) -> None:
    """Copy a database and its log, and again if it changed meanwhile, which would lose rows."""
    log, log_copy = export.find(f"{path}-wal"), Path(f"{copy}-wal")
    for _ in range(COPY_ATTEMPTS):
        export.copy(path, copy)
        if not log:
            return
        log_copy.unlink(missing_ok=True)
        # An assistant that closes moves its log into the database, and deletes it.
        if not (on_disk := export.members[log].on_disk) or on_disk.exists():
            export.copy(log, log_copy)
        with export.stream(path) as now, copy.open("rb") as copied:
            if export.members[path].packed or _digest(now) == _digest(copied):
                return
    raise DamagedFileError("It kept changing while it was read. Close the assistant and try again.")


def _digest(stream: IO[bytes]) -> int:
    checksum = 0
    while chunk := stream.read(1 << 20):
        checksum = zlib.crc32(chunk, checksum)
    return checksum


def quoted(name: str) -> str:
    """A table's or a column's name, as SQL."""
    return '"{}"'.format(name.replace('"', '""'))
