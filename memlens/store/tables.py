"""Writes records and analyses as DuckDB tables, one for each list of dataclasses."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from memlens.conclusions import Analysis
from memlens.reading.decode import storable
from memlens.records import Records
from memlens.store.schema import row_types, sql_type

_ARROW_TYPES = {
    "BOOLEAN": pa.bool_(),
    "BIGINT": pa.int64(),
    "DOUBLE": pa.float64(),
    "TIMESTAMP": pa.timestamp("us"),
}


def write(path: Path, content: Records | Analysis) -> None:
    # The older format lets other DuckDB releases open a snapshot's files too.
    with duckdb.connect(path, config={"storage_compatibility_version": "v1.4.0"}) as database:
        for name, row_type in row_types(type(content)).items():
            table = _arrow(row_type, getattr(content, name))
            database.from_arrow(table).create(name)
    path.chmod(0o600)


def _arrow(row_type: type, rows: list[Any]) -> pa.Table:
    columns = {}
    for column in fields(row_type):
        kind = _ARROW_TYPES.get(sql_type(row_type, column.name))
        values = [getattr(row, column.name) for row in rows]
        if kind is None:
            values = [value and storable(value) for value in values]
        columns[column.name] = pa.array(values, kind or pa.large_string())
    return pa.table(columns)
