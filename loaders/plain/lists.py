"""Reads any list of memories in CSV, JSON or JSON Lines."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import parse_json
from memlens.reading.export import Export, name_of
from memlens.records import File

from ..chats.downloads import is_memory_list, report_empty, skip_descriptions
from . import columns
from .read import NOTES, find_notes
from .rows import Row, of_csv, of_json, of_json_lines, of_pairs

LIST = replace(
    NOTES,
    name="list",
    title="Listed memories",
    kept_in="any .csv, .tsv, .json or .jsonl list",
    rule="A list does not say what an assistant is given.",
    position=2,
)
_TABLES, _LINES = (".csv", ".tsv"), (".jsonl", ".ndjson")
_NESTED_REPLY = re.compile(r'"(?:role|speaker|sender)"\s*:\s*"assistant"', re.IGNORECASE)
_NO = ("", "0", "false", "no", "none", "null")
_ENDED_STATES = ("deleted", "archived", "inactive", "superseded")


def find_lists(export: Export, is_alone: bool = True) -> list[str]:
    """Data that lies beside other files is a list of memories only if its name says so."""
    data = [p for p in export.paths if p.lower().endswith(_TABLES + _LINES) or export.is_json(p)]
    is_all = is_alone and len(data) == 1 and not find_notes(export)
    return [p for p in data if is_memory_list(p) or is_all or (is_alone and p in export.loose)]


def read_lists(out: Collector) -> None:
    is_alone = all(file.layout in (None, LIST.layout) for file in out.files.values())
    for path in find_lists(out.export, is_alone):
        if path not in out.files:
            with out.reading(path, LIST) as file:
                _read_list(out, file)
            if file.outcome == "read":
                skip_descriptions(out)


def _read_list(out: Collector, file: File) -> None:
    rows, earlier = _rows(out, file), len(out.records.claims)
    if _is_a_chat(rows, file):
        file.text = None
        report_empty(out, file, "It holds a conversation, in a format that memlens does not read.")
        return
    groups: dict[str | None, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row.group].append(row)
    number = 0
    for group in groups.values():
        column = _memory_column(out, file.path, group)
        owners = {_cell(row, columns.OWNER) for row in group}
        for row in group:
            number += 1
            if column and row.cells.get(column):
                _add(out, file.path, row, column, number, has_owners=len(owners - {""}) > 1)
        if column and (blank := sum(not row.cells.get(column) for row in group)):
            out.warn(file.path, None, f"Rows that have nothing under “{column}”: {blank:,}.")
    if len(out.records.claims) == earlier:
        file.text = None
        report_empty(out, file, "No column of it holds sentences, so it is no list of memories.")


def _rows(out: Collector, file: File) -> list[Row]:
    path, text = file.path, out.text(file).text
    if path.lower().endswith(_TABLES):
        return of_csv(text, partial(_is_heading, out, path))
    if path.lower().endswith(_LINES):
        return of_json_lines(text, lambda line, problem: out.warn(path, line, problem))
    value = parse_json(text)
    # Any program's settings are such pairs, so the file's name must say that they are memory.
    is_pairs = isinstance(value, dict) and is_memory_list(path)
    return of_json(value) or (of_pairs(value) if is_pairs else [])


def _is_heading(out: Collector, path: str, cells: list[str]) -> bool:
    question = f"Is the first row of {name_of(path)} its headings, or a memory?"
    return out.choose(path, f"first row: {cells}", question, ("headings", "memory")) == "headings"


def _is_a_chat(rows: list[Row], file: File) -> bool:
    if any(columns.named(row.cells, columns.MEMORY) for row in rows[:1]):
        return False
    has_replies = any(_cell(row, columns.SPEAKER).lower() == "assistant" for row in rows)
    return has_replies or bool(
        _NESTED_REPLY.search(file.text or "") and not is_memory_list(file.path)
    )


def _memory_column(out: Collector, path: str, rows: list[Row]) -> str | None:
    offered = columns.with_words([row.cells for row in rows])
    if len(offered) < 2 or len(columns.named(offered, columns.MEMORY)) == 1:
        return next(iter(offered), None)
    where = f"{name_of(path)}, under “{rows[0].group}”," if rows[0].group else name_of(path)
    question = f"Which column of {where} holds the memories?"
    return out.choose(path, f"column of {name_of(path)}: {sorted(offered)}", question, offered)


def _add(out: Collector, path: str, row: Row, column: str, number: int, has_owners: bool) -> None:
    view = out.use(LIST, _cell(row, columns.OWNER) or None if has_owners else None)
    written = to_utc(stamp) if (stamp := _cell(row, columns.TIME)) else None
    has_ended = (
        _cell(row, columns.ENDED).lower() not in _NO
        or _cell(row, columns.ACTIVE).lower() in _NO[1:]
        or _cell(row, columns.STATE).lower() in _ENDED_STATES
    )
    # A bare value, such as a date, says nothing without its key.
    key = _cell(row, columns.KEY) if columns.named([column], ["value"]) else ""
    out.claim(
        view,
        path,
        f"{key}: {row.cells[column]}" if key else row.cells[column],
        native_id=_cell(row, columns.ID) or str(number),
        kind=_cell(row, columns.KIND) or None,
        written_at=written,
        time_basis=written and "claimed",
        status="historical" if has_ended else "current",
        reach="stored" if has_ended else view.reach,
    )


def _cell(row: Row, names: tuple[str, ...]) -> str:
    return next(filter(None, map(row.cells.get, columns.named(row.cells, names))), "")
