"""The texts in a row, each with the id by which it is read and changed."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from memlens.reading.decode import as_list, as_text, json_in

Row = Mapping[str, Any]

OBSERVATIONS, SUMMARIES = "observations", "session_summaries"
# `text` is all that the earliest releases wrote. `facts` is a JSON list.
COLUMNS = {
    OBSERVATIONS: ("title", "subtitle", "narrative", "text", "facts"),
    SUMMARIES: ("request", "investigated", "learned", "completed", "next_steps", "notes"),
}


class Cell(NamedTuple):
    """Where a text is. Its id starts with the number that claude-mem shows: 12, or S3."""

    table: str
    row: int
    column: str
    fact: int | None = None

    @property
    def id(self) -> str:
        number = f"{'S' * (self.table == SUMMARIES)}{self.row}"
        place = self.column if self.fact is None else f"{self.column}/{self.fact}"
        return number if self.column == "title" else f"{number}/{place}"

    @classmethod
    def of(cls, name: str) -> "Cell":
        number, _, place = name.partition("/")
        column, _, fact = place.partition("/")
        table = SUMMARIES if number.startswith("S") else OBSERVATIONS
        return cls(table, int(number.lstrip("S")), column or "title", int(fact) if fact else None)


def texts_in(table: str, row: Row) -> Iterator[tuple[Cell, str]]:
    if not isinstance(row.get("id"), int):
        return
    for column in COLUMNS[table]:
        value = row.get(column)
        facts = json_in(value) if column == "facts" else None
        for fact, text in enumerate(facts) if isinstance(facts, list) else [(None, value)]:
            if text := as_text(text).strip():
                yield Cell(table, row["id"], column, fact), text


def words_in(row: Row, column: str) -> set[str]:
    return set(map(as_text, as_list(json_in(row.get(column)))))


def project_of(row: Row) -> str:
    """A merged worktree's rows belong to its main project too."""
    return as_text(row.get("merged_into_project")) or as_text(row.get("project"))


def epoch_of(row: Row) -> float:
    epoch = row.get("created_at_epoch")
    return epoch if isinstance(epoch, int | float) else 0
