"""The rows of a list in CSV, JSON or JSON Lines, whatever program wrote it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memlens.errors import DamagedFileError
from memlens.reading.decode import parse_json

from .columns import is_known, is_prose

# The column of a list that has only texts.
ONLY_COLUMN = "text"
_DELIMITERS = ",;\t|"


class Row(NamedTuple):
    cells: dict[str, str]
    # The key under which its list stands, such as "preferences".
    group: str | None = None


def of_csv(text: str, is_heading: Callable[[list[str]], bool]) -> list[Row]:
    """`is_heading` is asked about a first row that could be names or a memory."""
    # Excel names the delimiter in a first line of its own.
    if hint := re.match(r"sep=(.)\n", text):
        text = text.replace(hint[0], "\n", 1)
    delimiters = hint[1] if hint else _DELIMITERS
    table = max((_table(text, delimiter) for delimiter in delimiters), key=_regular_width)
    if not _regular_width(table)[0]:
        table = _table(text, "\0")
    if not table:
        return []
    names = [cell.strip() for cell in table[0]]
    could_be_names = bool(names[1:]) and all(map(_is_label, names))
    if any(map(is_known, names)) or (could_be_names and (_has_numbers(table) or is_heading(names))):
        return [Row(dict(_named(cells, names))) for cells in table[1:]]
    is_keyed = all(len(cells) == 2 and _is_label(cells[0]) for cells in table)
    return [Row(dict(_named(cells, ["key", "value"] * is_keyed))) for cells in table]


def _is_label(cell: str) -> bool:
    return not (is_prose(cell) or cell[:1].isdigit())


def _has_numbers(table: list[list[str]]) -> bool:
    """Whether some column has only numbers or dates under its first cell."""
    return any(all(cell[:1].isdigit() for cell in cells) for cells in zip(*table[1:], strict=False))


def _table(text: str, delimiter: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return [cells for cells in reader if any(map(str.strip, cells))]
    except csv.Error as error:
        raise DamagedFileError(f"It is not valid CSV: {error}.", reader.line_num) from error


def _regular_width(table: list[list[str]]) -> tuple[bool, int]:
    """Whether most rows have the first row's several cells, as the right delimiter gives."""
    width = len(table[0]) if table else 0
    same = sum(len(cells) == width for cells in table)
    return width > 1 and same > len(table) / 2, same * width


def _named(cells: list[str], names: list[str]) -> Iterator[tuple[str, str]]:
    for number, cell in enumerate(cells):
        name = names[number] if number < len(names) else ""
        yield name if name and name not in names[:number] else f"column {number + 1}", cell.strip()


def of_json_lines(text: str, damaged: Callable[[int, str], None]) -> list[Row]:
    rows = []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            rows += [Row(_cells(parse_json(line)))] if line.strip() else []
        except DamagedFileError as error:
            damaged(number, str(error))
    return rows


def of_json(value: object, group: str | None = None) -> list[Row]:
    """The items of every outermost array, or else the values of an object that is keyed by id."""
    if isinstance(value, list):
        return [Row(_cells(item), group) for item in value]
    if not isinstance(value, dict):
        return []
    if _is_keyed_by_id(value):
        return [Row({"id": key} | _cells(item), group) for key, item in value.items()]
    return [row for key, item in value.items() for row in of_json(item, key)]


def pairs_of(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    """The texts that lie in no array, each with its key, as in `{"city": "Oslo"}`."""
    if isinstance(value, str) and name and value.strip():
        yield name, value.strip()
    elif isinstance(value, dict) and not _is_keyed_by_id(value):
        for key, item in value.items():
            yield from pairs_of(item, f"{name}.{key}" if name else key)


def _is_keyed_by_id(value: dict[str, object]) -> bool:
    records = [item for item in value.values() if isinstance(item, dict)]
    return len(records) == len(value) > 1 and all(_share_fields(records[0], r) for r in records)


def _share_fields(first: dict[str, object], second: dict[str, object]) -> bool:
    return any(isinstance(first[key], str) for key in first.keys() & second.keys())


def _cells(item: object, name: str = "") -> dict[str, str]:
    if isinstance(item, dict):
        return {
            column: cell
            for key, value in item.items()
            for column, cell in _cells(value, f"{name}.{key}" if name else key).items()
        }
    if isinstance(item, list):
        texts = [part for part in item if isinstance(part, str)]
        return {name or ONLY_COLUMN: "\n".join(texts)}
    return {} if item is None else {name or ONLY_COLUMN: str(item).strip()}
