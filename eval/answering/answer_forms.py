"""Parses each form that a file of recorded answers can take. Every value stays text."""

import csv
import io
import json
import re
from typing import Any

from memlens.errors import DamagedFileError
from memlens.reading.decode import decode
from memlens.reading.safe_yaml import parse_yaml, refuse_cut_text

from ..scenarios.scenario import typed_text

TEXT_FIELDS = ("text", "answer", "reply", "response")


def parse_answers(data: bytes, suffix: str) -> Any:
    if suffix in (".txt", ".md"):
        return re.split(r"(?m)^-{3,}[ \t]*$", decode(data).text)
    text = typed_text(data)
    if suffix in (".csv", ".tsv"):
        return _table(text)
    if suffix in (".jsonl", ".ndjson") and not re.match(r"\s*\[\s*\{", text):
        # One document whose line numbers are those of the file.
        return _json("[" + re.sub(r"(?<=\S)([ \t]*\n)", r",\1", text.rstrip()) + "]")
    if suffix in (".json", ".jsonl", ".ndjson"):
        return _json(text)
    refuse_cut_text(text)
    return parse_yaml(text, True)


def _json(text: str) -> Any:
    try:
        return json.loads(
            text, parse_int=str, parse_float=str, object_pairs_hook=_without_repeats, strict=False
        )
    except json.JSONDecodeError as error:
        raise DamagedFileError(f"Not valid JSON: {error.msg}.", error.lineno) from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise DamagedFileError("One of its fields is given twice.")
    return fields


def _table(text: str) -> list[dict[str, str]]:
    """The rows under the first line that names a column of replies, and so shows the delimiter."""
    lines = io.StringIO(text)
    for number, line in enumerate(lines, start=1):
        for delimiter in ",;\t":
            header = [name.strip('"\n ').lower() for name in line.split(delimiter)]
            if any(name in header for name in TEXT_FIELDS):
                return _rows(lines, delimiter, header, number)
    raise DamagedFileError("Each answer needs its reply, in a column named text.")


def _rows(
    lines: io.StringIO, delimiter: str, header: list[str], above: int
) -> list[dict[str, str]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows = []
    try:
        for cells in filter(any, reader):
            if any(cells[len(header) :]):
                raise csv.Error(f"a row has too many cells. Quote each reply with a “{delimiter}”")
            rows.append(dict.fromkeys(header, "") | dict(zip(header, cells, strict=False)))
    except csv.Error as error:
        raise DamagedFileError(f"Not valid CSV: {error}.", above + reader.line_num) from error
    return rows
