"""Reads an export's SQLite files without touching them."""

import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Any

from memlens.errors import DamagedFileError
from memlens.reading.export import Export

COPY_ATTEMPTS = 3
_HEADER = b"SQLite format 3\0"
_SCHEMA = "SELECT sql FROM sqlite_master"


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def has(self, table: str) -> bool:
        """Views and virtual tables do not count: reading one runs the export's own SQL."""
        query = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ? AND rootpage > 0"
        return self._connection.execute(query, [table]).fetchone() is not None

    def schema(self) -> str:
        return " ".join(row[0] or "" for row in self._connection.execute(_SCHEMA))

    def rows(self, table: str) -> Iterator[dict[str, Any]]:
        """Every row, with whatever columns this version of the vendor's schema has."""
        if not self.has(table):
            raise DamagedFileError(f"The database has no {table} table.")
        yield from map(dict, self._connection.execute(f'SELECT * FROM "{table}"'))


def is_database(export: Export, path: str) -> bool:
    try:
        with export.stream(path) as stream:
            return stream.read(len(_HEADER)) == _HEADER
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
    with tempfile.TemporaryDirectory(dir=export.scratch) as folder:
        copy = Path(folder, "copy.db")
        _copy_at_rest(export, path, copy)
        try:
            # Read-only, SQLite skips CHECK constraints, which may call functions that it lacks.
            address = f"{copy.absolute().as_uri()}?mode=ro"
            with closing(sqlite3.connect(address, uri=True)) as connection:
                connection.execute("PRAGMA trusted_schema = OFF")
                connection.row_factory = sqlite3.Row
                connection.text_factory = lambda data: data.decode("utf-8", "replace")
                yield Database(connection)
        except sqlite3.Error as error:
            raise DamagedFileError(f"The database is damaged: {error}.") from error


def _copy_at_rest(export: Export, path: str, copy: Path) -> None:
    """A checkpoint between copying a live database and its log would lose rows, so look again."""
    log = export.find(f"{path}-wal")
    for _ in range(COPY_ATTEMPTS):
        export.copy(path, copy)
        if not log:
            return
        export.copy(log, Path(f"{copy}-wal"))
        with export.stream(path) as now, copy.open("rb") as copied:
            if _digest(now) == _digest(copied):
                return
    raise DamagedFileError("It kept changing while it was read. Close the assistant and try again.")


def _digest(stream: IO[bytes]) -> int:
    checksum = 0
    while chunk := stream.read(1 << 20):
        checksum = zlib.crc32(chunk, checksum)
    return checksum
