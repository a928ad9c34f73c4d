"""Opens OpenClaw's databases, whose schemas an older SQLite cannot load for writing."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from memlens.errors import DamagedFileError
from memlens.reading.database import Database, _copy_at_rest
from memlens.reading.export import Export


@contextmanager
def open_read_only(export: Export, path: str) -> Iterator[Database]:
    """A read-only connection skips CHECK constraints, and so the functions that they call."""
    with tempfile.TemporaryDirectory(dir=export.scratch) as folder:
        copy = Path(folder, "copy.db").absolute()
        _copy_at_rest(export, path, copy)
        try:
            with closing(sqlite3.connect(f"{copy.as_uri()}?mode=ro", uri=True)) as connection:
                connection.execute("PRAGMA trusted_schema = OFF")
                connection.row_factory = sqlite3.Row
                connection.text_factory = lambda data: data.decode("utf-8", "replace")
                yield Database(connection)
        except sqlite3.Error as error:
            raise DamagedFileError(f"The database is damaged: {error}.") from error
