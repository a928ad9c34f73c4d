"""The views through which a snapshot is read. They give an older snapshot today's columns."""

from collections.abc import Iterator
from dataclasses import MISSING, Field, fields
from datetime import datetime
from functools import cache
from typing import Any, get_args, get_type_hints

import duckdb

from memlens.conclusions import Analysis, Assessment
from memlens.records import Claim, Records

_SQL_TYPES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", datetime: "TIMESTAMP"}
# These are shown as part of `claims` and `findings`.
_FOLDED = ("claims", "assessments", "vendor_findings")
_FIRST_COLUMNS = (
    "id", "native_id", "layout", "view", "owner", "path", "line", "text", "origin", "status",
    "reach", "trail_end", "event_time", "written_at", "cluster", "evidence", "basis",
)  # fmt: skip
# An analysis from before the table holds its corrections as links, and as quotations in findings.
_OLDER_CORRECTIONS = """
    SELECT coalesce((SELECT min(card) FROM findings WHERE rule = 'stale-copy' AND related = n.id),
                    'card-' || md5(o.id || n.id)[:14]) AS id,
           'corrected' AS kind, o.id AS old, n.id AS new, o.text AS old_text, n.text AS new_text,
           o.owner, n.written_at AS time, l.basis, n.evidence, NULL AS passage
    FROM links l JOIN claims o ON o.id = l.dst JOIN claims n ON n.id = l.src
    WHERE l.kind = 'supersedes' AND n.status = 'current'
    UNION ALL (
    SELECT DISTINCT ON (card) card, 'contradicted', o.id, NULL, o.text,
           regexp_extract(detail, ' said “(.+)”', 1) AS said, o.owner, NULL, 'inferred', NULL,
           said
    FROM findings JOIN claims o ON o.id = claim
    WHERE rule = 'stale-copy' AND related IS NULL AND said != '' AND NOT ends_with(said, '…')
    ORDER BY card, o.position)"""
_hints = cache(get_type_hints)


def row_types(content: type[Records] | type[Analysis]) -> dict[str, type]:
    return {table: get_args(rows)[0] for table, rows in get_type_hints(content).items()}


def sql_type(row_type: type, column: str) -> str:
    hint = _hints(row_type)[column]
    return next((_SQL_TYPES[t] for t in (hint, *get_args(hint)) if t in _SQL_TYPES), "VARCHAR")


def public_tables() -> list[str]:
    stored = (*row_types(Analysis), *row_types(Records))
    return ["claims", *(table for table in stored if table not in _FOLDED)]


def create_views(database: duckdb.DuckDBPyConnection) -> None:
    """Needs the two files attached as `records` and `analysis`."""
    query = "SELECT database_name, table_name, column_name FROM duckdb_columns() WHERE NOT internal"
    stored = set(database.execute(query).fetchall())
    database.execute("CREATE SCHEMA whole")
    for file, content in (("records", Records), ("analysis", Analysis)):
        for table, row_type in row_types(content).items():
            present = {column for *place, column in stored if place == [file, table]}
            columns = ", ".join(_columns(row_type, present))
            source = f"FROM {file}.{table}" if present else "WHERE false"
            if table == "claims":
                columns += ", rowid AS position"
            name = f"whole.{table}" if table in _FOLDED else table
            if present or table != "corrections":
                database.execute(f"CREATE VIEW {name} AS SELECT {columns} {source}")
    assessed = [column.name for column in fields(Assessment)]
    names = dict.fromkeys((*_FIRST_COLUMNS, *(column.name for column in fields(Claim)), *assessed))
    joined = ", ".join(f'{"a" if name in assessed else "c"}."{name}"' for name in names)
    database.execute(
        f"CREATE VIEW claims AS SELECT {joined}, c.position "
        "FROM whole.claims c JOIN whole.assessments a ON a.id = c.id"
    )
    database.execute(f"CREATE VIEW IF NOT EXISTS corrections AS {_OLDER_CORRECTIONS}")


def select_stored(table: str, row_type: type) -> str:
    """The query for a table's rows as they were written."""
    columns = ", ".join(f'"{column.name}"' for column in fields(row_type))
    return f"SELECT {columns} FROM {'whole.' if table in _FOLDED else ''}{table}"


def _columns(row_type: type, present: set[str]) -> Iterator[str]:
    for column in fields(row_type):
        if column.name in present:
            yield f'"{column.name}"'
        else:
            yield f'{_default(column)}::{sql_type(row_type, column.name)} AS "{column.name}"'


def _default(column: "Field[Any]") -> str:
    return str(duckdb.ConstantExpression(None if column.default is MISSING else column.default))
