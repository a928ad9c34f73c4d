"""Writes records and analyses as DuckDB tables, one for each list of dataclasses."""

from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from memlens.errors import cannot_save
from memlens.records import Records
from memlens.records.conclusions import Analysis
from memlens.records.packing import text_column
from memlens.runtime.parallel import in_parallel
from memlens.runtime.progress import Progress, silent
from memlens.store.schema import columns_of, row_types

# Small enough that a large export is never in memory twice.
ROWS_AT_ONCE = 8192
_WORKING_BYTES = 100_000_000
_ARROW_TYPES = {
    "BOOLEAN": pa.bool_(),
    "BIGINT": pa.int64(),
    "DOUBLE": pa.float64(),
    "TIMESTAMP": pa.timestamp("us"),
}


def write(path: Path, content: Records | Analysis, progress: Progress = silent) -> None:
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with duckdb.connect(config={"temp_directory": f"{path}.tmp"}) as database:
            _write(database, path, content, progress)
        path.chmod(0o600)
    except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
        raise cannot_save(path.parents[2], error) from error


def _write(
    database: duckdb.DuckDBPyConnection, path: Path, content: Records | Analysis, progress: Progress
) -> None:
    literal = str(path).replace("'", "''")
    # The older format lets other DuckDB releases open a snapshot's files too.
    options = f"STORAGE_VERSION 'v1.4.0', ROW_GROUP_SIZE {ROWS_AT_ONCE}"
    database.execute(f"ATTACH '{literal}' AS file ({options}); USE file; BEGIN")
    largest = 0
    for name, row_type in row_types(type(content)).items():
        rows = getattr(content, name)
        database.from_arrow(_arrow(row_type, [])).create(name)
        for number, batch in enumerate(_batches(row_type, rows)):
            if number:
                progress(f"Saving the {name}", number * ROWS_AT_ONCE / len(rows))
            # Unless it is limited, DuckDB keeps all that it has written in memory too.
            largest = max(largest, batch.nbytes)
            database.execute(f"SET memory_limit = '{_WORKING_BYTES + 6 * largest} bytes'")
            database.from_arrow(batch).insert_into(name)
    # Closing would do this too, but would hide a failure.
    database.execute("COMMIT; CHECKPOINT")


def _batches(row_type: type, rows: list[Any]) -> Iterator[pa.Table]:
    """The rows as Arrow tables, each built while the one before it is being written."""
    slices = (rows[start : start + ROWS_AT_ONCE] for start in range(0, len(rows), ROWS_AT_ONCE))
    return in_parallel(partial(_arrow, row_type), slices, threads=1)


def _arrow(row_type: type, rows: list[Any]) -> pa.Table:
    columns = {}
    for name, sql_type, attribute, _ in columns_of(row_type):
        if kind := _ARROW_TYPES.get(sql_type):
            columns[name] = pa.array(list(map(attrgetter(attribute), rows)), kind)
        else:
            columns[name] = text_column(rows, attribute)
    return pa.table(columns)
