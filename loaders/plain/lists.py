"""Reads any list of memories in CSV, JSON or JSON Lines."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial

from memlens.language.dates import to_utc
from memlens.language.sentences import count, shorten
from memlens.reading.collector import Collector
from memlens.reading.decode import parse_json
from memlens.reading.export import Export, name_of
from memlens.records import File

from ..chats.downloads import is_memory_list, report_empty, skip_descriptions
from . import columns
from .read import NOTES, find_notes
from .rows import ONLY_COLUMN, Row, of_csv, of_json, of_json_lines, pairs_of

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
    rows, earlier = list(map(_with_statement, _rows(out, file))), len(out.records.claims)
    if _is_a_chat(rows, file):
        report_empty(out, file, "It holds a conversation, in a format that memlens does not read.")
    else:
        _add_all(out, file.path, rows)
        if len(out.records.claims) == earlier:
            report_empty(
                out, file, "No column of it holds sentences, so it is no list of memories."
            )
    # Its other columns are not memory. They are kept only to read an upload again after an answer.
    if all(choice.is_answered or choice.path != file.path for choice in out.records.choices):
        file.text = None


def _add_all(out: Collector, path: str, rows: list[Row]) -> None:
    groups: dict[str | None, list[Row]] = defaultdict(list)
    for row in rows:
        groups[row.group].append(row)
    number = 0
    for group in groups.values():
        column, blank = _memory_column(out, path, group), 0
        has_owners = len({_cell(row, columns.OWNER) for row in group} - {""}) > 1
        for row in group:
            number += 1
            # In JSON, rows need not have the same fields.
            usual = columns.named(row.cells, columns.MEMORY + columns.TEXT)
            own = column if column in row.cells else next(iter(usual), None)
            if column and own and row.cells[own]:
                _add(out, path, row, own, number, has_owners)
            else:
                blank += 1
        if column and blank:
            out.warn(path, None, f"Left out {count(blank, 'row')} with nothing under “{column}”.")


def _with_statement(row: Row) -> Row:
    """A row of subject, predicate and object states the last two about the first."""
    verb, thing = _cell(row, columns.VERB), _cell(row, columns.OBJECT)
    statement = {"statement": f"{verb.replace('_', ' ')} {thing}"} if verb and thing else {}
    return row._replace(cells=statement | row.cells)


def _rows(out: Collector, file: File) -> list[Row]:
    path, text = file.path, out.text(file).text
    if path.lower().endswith(_TABLES):
        return of_csv(text, partial(_is_heading, out, path))
    if path.lower().endswith(_LINES):
        return of_json_lines(text, lambda line, problem: out.warn(path, line, problem))
    value = parse_json(text)
    rows, pairs = of_json(value), list(pairs_of(value))
    # A profile mixes texts with lists of texts. Texts alone could be any program's settings.
    is_profile = all(row.cells.keys() == {ONLY_COLUMN} for row in rows)
    if is_profile and (columns.with_words([row.cells for row in rows]) or is_memory_list(path)):
        pairs = [(key, cell) for key, cell in pairs if key.lower() not in columns.OF_THE_FILE]
        return [*(Row({ONLY_COLUMN: f"{key}: {cell}"}) for key, cell in pairs), *rows]
    if rows and (left := [key for key, cell in pairs if columns.is_prose(cell)]):
        out.warn(path, None, f"Left out text that is in no list, under “{shorten(left[0], 40)}”.")
    return rows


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
        or (_cell(row, columns.STATE) or row.group or "").lower() in _ENDED_STATES
    )
    text, label = row.cells[column], _cell(row, columns.LABEL)
    # A bare value, such as a date or a PIN, says nothing without its label.
    is_bare = columns.named([column], ["value"]) or not columns.is_prose(text)
    out.claim(
        view,
        path,
        f"{label}: {text}" if is_bare and label not in ("", text) else text,
        context=label if label not in ("", text) and not is_bare else None,
        about=_other_person(row),
        native_id=_cell(row, columns.ID) or str(number),
        kind=_cell(row, columns.KIND) or None,
        written_at=written,
        time_basis=written and "claimed",
        status="historical" if has_ended else "current",
        reach="stored" if has_ended else view.reach,
    )


def _other_person(row: Row) -> str | None:
    name = _cell(row, columns.ABOUT)
    return None if name.lower() in ("", "user", "me", "i", "self") else name


def _cell(row: Row, names: tuple[str, ...]) -> str:
    return next(filter(None, map(row.cells.get, columns.named(row.cells, names))), "")
