"""An open snapshot: its tables, behind a connection that can reach nothing else."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from memlens.errors import MemlensError
from memlens.records import Choice, Claim, File, Records, View
from memlens.runtime.progress import Progress, silent
from memlens.store import schema
from memlens.store.manifest import Manifest

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

QUERY_SECONDS = 20
ROWS_AT_A_TIME = 5_000
_NO_EXTENSIONS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "memory_limit": "2GB",
}


@dataclass(frozen=True, slots=True)
class QueryResult:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    truncated: bool


class Snapshot:
    def __init__(self, manifest: Manifest, root: Path, is_stored: bool = True) -> None:
        self.manifest = manifest
        self.is_stored = is_stored
        try:
            self._database = _connect(root / manifest.records, root / manifest.analysis)
        except duckdb.Error as error:
            raise MemlensError(
                f"The files of snapshot “{manifest.name}” are damaged or missing. "
                "Remove it and import the export again."
            ) from error

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def layouts(self) -> list[str]:
        return self.manifest.layouts

    def sql(self, query: str) -> "pd.DataFrame":
        """Run one SELECT."""
        with self._database.cursor() as cursor:
            try:
                return cursor.execute(_one_select(cursor, query)).df()
            except duckdb.Error as error:
                raise _refused(error) from error

    def query(self, query: str, limit: int | None = None) -> QueryResult:
        """Run one SELECT, keeping at most `limit` rows."""
        with self._database.cursor() as cursor:
            try:
                cursor.execute(_one_select(cursor, query))
                columns = _distinct([column[0] for column in cursor.description])
                rows = cursor.fetchall() if limit is None else cursor.fetchmany(limit + 1)
            except duckdb.Error as error:
                raise _refused(error) from error
        return QueryResult(columns, rows[:limit], truncated=limit is not None and len(rows) > limit)

    def records(self, progress: Progress = silent) -> Records:
        """What was read from the export, so that it can be analysed again."""
        records, done = Records(), 0
        expected = self.manifest.claims + self.manifest.messages + 1
        for table, kind in schema.row_types(Records).items():
            for batch in self._batches(schema.select_stored(table, kind)):
                progress("Opening the snapshot", min(1.0, done / expected))
                rows = (
                    _claims(batch, records.views)
                    if kind is Claim
                    else (kind(**row) for row in batch)
                )
                getattr(records, table).extend(rows)
                done += len(batch)
        return records

    def views(self) -> list[View]:
        return [View(**row) for row in self.rows("FROM views ORDER BY owner, position")]

    def choices(self) -> list[Choice]:
        """Those that are still open come first."""
        return [Choice(**row) for row in self.rows("FROM choices ORDER BY is_answered, path")]

    def files(self) -> list[File]:
        """Every file in order of path, with its cause but without its text."""
        rows = self.rows("SELECT * EXCLUDE (text) FROM whole.files ORDER BY path")
        return [File(**row) for row in rows]

    def claims_in_file(self, path: str) -> list[Claim]:
        """One file's claims as they were read, without their assessments."""
        query = f"{schema.select_stored('claims', Claim)} WHERE path = ? ORDER BY position"
        return list(_claims(self.rows(query, [path]), self.views()))

    def claims(self, views: list[View]) -> list[Claim]:
        """Every claim, with its assessment. Its view is taken from `views`."""
        query = "SELECT * EXCLUDE (position) FROM whole.assessed ORDER BY position"
        return list(_claims(chain.from_iterable(self._batches(query)), views))

    def tables(self) -> dict[str, list[str]]:
        """Each table's columns."""
        names = schema.public_tables()
        return {name: self.query(f"FROM {name} LIMIT 0").columns for name in names}

    def rows(self, query: str, parameters: Sequence[object] = ()) -> list[Row]:
        """Run one of memlens's own queries. The person's text goes only in `parameters`."""
        return list(chain.from_iterable(self._batches(query, parameters)))

    def _batches(self, query: str, parameters: Sequence[object] = ()) -> Iterator[list[Row]]:
        """A few rows at a time, so that a large table is not in memory twice."""
        with self._database.cursor() as cursor:
            cursor.execute(query, parameters)
            columns = [column[0] for column in cursor.description]
            while rows := cursor.fetchmany(ROWS_AT_A_TIME):
                yield [dict(zip(columns, row, strict=True)) for row in rows]


def _claims(rows: Iterable[Row], views: list[View]) -> Iterator[Claim]:
    by_key = {view.key: view for view in views}
    for row in rows:
        row["view"] = by_key[row.pop("layout"), row["view"], row.pop("owner")]
        yield Claim(**row)


def _connect(records: Path, analysis: Path) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(config=dict(_NO_EXTENSIONS))
    for name, path in (("records", records), ("analysis", analysis)):
        literal = str(path).replace("'", "''")
        database.execute(f"ATTACH '{literal}' AS {name} (READ_ONLY)")
    schema.create_views(database)
    database.execute("SET GLOBAL TimeZone = 'UTC'")
    database.execute("SET allowed_configs = ['max_execution_time']")
    database.execute("SET enable_external_access = false")
    database.execute("SET lock_configuration = true")
    return database


def _one_select(cursor: duckdb.DuckDBPyConnection, query: str) -> str:
    statements = cursor.extract_statements(query.encode("utf-8", "replace").decode())
    if len(statements) != 1 or statements[0].type != duckdb.StatementType.SELECT:
        raise MemlensError("Give exactly one SELECT query. Snapshots are read-only.")
    # Only the person's own queries have a limit: reading a large snapshot may take longer.
    cursor.execute(f"SET SESSION max_execution_time = {QUERY_SECONDS * 1000}")
    return statements[0].query


def _distinct(names: list[str]) -> list[str]:
    """The names, with repeats numbered, since a row object would keep only one of each."""
    taken: list[str] = []
    for name in names:
        numbered = (f"{name}_{number}" for number in range(1, len(names) + 1))
        taken.append(next(free for free in (name, *numbered) if free not in taken))
    return taken


def _refused(error: duckdb.Error) -> MemlensError:
    if isinstance(error, duckdb.PermissionException):
        return MemlensError("A query can read this snapshot's tables only, not files or addresses.")
    if isinstance(error, duckdb.InterruptException):
        return MemlensError(f"The query was stopped after {QUERY_SECONDS} seconds.")
    return MemlensError(f"The query failed. {error}")
