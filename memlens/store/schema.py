"""The views through which a snapshot is read. They give an older snapshot today's columns."""

from collections.abc import Iterator
from dataclasses import MISSING, fields
from datetime import datetime
from functools import cache
from typing import NamedTuple, get_args, get_type_hints

import duckdb

from memlens.records import Claim, Records
from memlens.records.conclusions import Analysis, Assessment

_SQL_TYPES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", datetime: "TIMESTAMP"}
# These are shown as part of `claims` and `findings`.
_FOLDED = ("claims", "assessments", "vendor_findings", "unsaved")
# As they are stored, these are in the schema `whole`.
_IN_WHOLE = (*_FOLDED, "files")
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
# An older snapshot holds a claim's mark in its `kind`, and a file's cause in the words of its day.
_OLDER_COLUMNS = {
    "mark": "CASE WHEN kind IN ('event', 'retired', 'demoted', 'secret') THEN kind END",
    "cause": """CASE WHEN reason = 'Not a format that memlens reads.' THEN 'unknown format'
                     WHEN starts_with(reason, 'A link') THEN 'link'
                     WHEN starts_with(reason, 'A pipe') THEN 'not a file'
                     WHEN starts_with(reason, 'Holds credentials') THEN 'credentials'
                     WHEN starts_with(reason, 'An archive inside') THEN 'unopened archive' END""",
}


class Column(NamedTuple):
    name: str
    sql_type: str
    # The attribute of a record that it holds, and the value for a snapshot that lacks the column.
    attribute: str
    default: object = None


_VIEW_COLUMNS = (
    Column("layout", "VARCHAR", "view.layout"),
    Column("view", "VARCHAR", "view.name"),
    Column("owner", "VARCHAR", "view.owner"),
)
_ASSESSED = [column.name for column in fields(Assessment)]


def row_types(content: type[Records] | type[Analysis]) -> dict[str, type]:
    return {table: get_args(rows)[0] for table, rows in get_type_hints(content).items()}


@cache
def columns_of(row_type: type) -> list[Column]:
    """A table's stored columns. A claim has its view's key for the view, and no assessment."""
    hints, columns = get_type_hints(row_type), list[Column]()
    for field in fields(row_type):
        if row_type is Claim and field.name == "view":
            columns += _VIEW_COLUMNS
        elif row_type is not Claim or field.name in ("id", "status") or field.name not in _ASSESSED:
            types = (hints[field.name], *get_args(hints[field.name]))
            sql_type = next((_SQL_TYPES[kind] for kind in types if kind in _SQL_TYPES), "VARCHAR")
            default = None if field.default is MISSING else field.default
            columns.append(Column(field.name, sql_type, field.name, default))
    return columns


def public_tables() -> list[str]:
    stored = (*row_types(Analysis), *row_types(Records))
    return ["claims", *(table for table in stored if table not in _FOLDED)]


def create_views(database: duckdb.DuckDBPyConnection) -> None:
    """Define the views over the two files, which are attached as `records` and `analysis`."""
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
            elif table == "unsaved":
                number = "row_number() OVER () - 1"
                columns += f", (SELECT count(*) FROM records.claims) + {number} AS position"
            name = f"whole.{table}" if table in _IN_WHOLE else table
            if present or table != "corrections":
                database.execute(f"CREATE VIEW {name} AS SELECT {columns} {source}")
    own = (column.name for column in columns_of(Claim))
    names = dict.fromkeys((*_FIRST_COLUMNS, *own, *_ASSESSED))
    joined = ", ".join(f'{"a" if name in _ASSESSED else "c"}."{name}"' for name in names)
    database.execute(
        f"CREATE VIEW whole.assessed AS SELECT {joined}, c.position "
        "FROM (FROM whole.claims UNION ALL FROM whole.unsaved) c "
        "JOIN whole.assessments a ON a.id = c.id"
    )
    # For a reader of the table, one word says what sort of claim it is.
    database.execute(
        "CREATE VIEW claims AS SELECT * EXCLUDE (mark) REPLACE (coalesce(mark, kind) AS kind) "
        "FROM whole.assessed"
    )
    database.execute("CREATE VIEW files AS SELECT * EXCLUDE (cause) FROM whole.files")
    database.execute(f"CREATE VIEW IF NOT EXISTS corrections AS {_OLDER_CORRECTIONS}")


def select_stored(table: str, row_type: type) -> str:
    """The query for a table's rows as they were written."""
    columns = ", ".join(f'"{column.name}"' for column in columns_of(row_type))
    return f"SELECT {columns} FROM {'whole.' if table in _IN_WHOLE else ''}{table}"


def _columns(row_type: type, present: set[str]) -> Iterator[str]:
    for column in columns_of(row_type):
        if column.name in present:
            yield f'"{column.name}"'
        elif column.name in _OLDER_COLUMNS and present:
            yield f'{_OLDER_COLUMNS[column.name]} AS "{column.name}"'
        else:
            default = duckdb.ConstantExpression(column.default)
            yield f'{default}::{column.sql_type} AS "{column.name}"'
