"""Values in a column of a Markdown or CSV table whose header labels them."""

import re
from collections.abc import Iterator

from memlens.language.secrets import labels, values
from memlens.language.secrets.outline import labelling
from memlens.language.secrets.values import Takes
from memlens.language.spans import Span

_ANY = f"{labels.SURE}|\\bpin|pwd?|\\bpass|cv[vc]|puk|secret|token"
CUE = rf"""(?i:(?:{_ANY})s?(?: \(|["*` ]*(?:[|\t\r\n]|[,;]["\w])))"""

_DIVIDER = re.compile(r"[^\n]*\n[ \t]*\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?[ \t\r]*(?:\n|$)")
# The `csv` module does not say where a cell lies.
_CELL = {
    "|": re.compile(r" *((?:\\\||[^|\n])*)"),
    **{sign: re.compile(rf' *(?:"((?:[^"]|"")*)"|([^{sign}\n]*))\r?') for sign in ",;\t"},
}


def is_header(text: str, at: int) -> bool:
    """True if this place is in the first row of a Markdown table."""
    return bool(_DIVIDER.match(text, at, at + 2_000))


def find(text: str, start: int, end: int) -> Iterator[Span]:
    for line in re.compile(r"[^\n]+").finditer(text, start, end):
        divider = _DIVIDER.match(text, line.start())
        sign = "|" if divider else max(",;\t|", key=line[0].count)
        above = text[text.rfind("\n", 0, max(0, line.start() - 1)) + 1 : line.start()]
        if not divider and above.count(sign) == line[0].count(sign):
            continue
        header, at = _row(text, line.start(), sign)
        names = [text[slice(*cell)] for cell in header]
        is_list = len(names) > 1 and all(re.fullmatch(r"[\w ()#./-]{0,30}", n) for n in names)
        is_prose = ", " in line[0] and any(name.count(" ") > 1 for name in names)
        if divider or (is_list and not is_prose):
            columns = {n: takes for n, name in enumerate(names) if (takes := _labelling(name))}
            yield from _cells(text, divider.end() if divider else at, sign, columns, len(names))


def _labelling(name: str) -> Takes | None:
    takes = Takes.PHRASE if name.lower() == "pass" else labelling(name)
    # A column of logins holds users' names.
    return None if takes == Takes.MIXED else takes


def _cells(text: str, at: int, sign: str, columns: dict[int, Takes], width: int) -> Iterator[Span]:
    while columns and at < len(text):
        row, at = _row(text, at, sign)
        if len(row) < 2 or (sign != "|" and len(row) != width):
            return
        for number, takes in columns.items():
            if number < len(row) and (span := _whole_value(text, *row[number], takes)):
                yield span


def _whole_value(text: str, start: int, end: int, takes: Takes) -> Span | None:
    cell = text[start:end]
    bold = 2 * (cell.startswith("**") and cell.endswith("**"))
    if not (span := values.read(cell, bold, takes)):
        return None
    is_whole = not (span[0] or " (" in cell or "\n" in cell) and takes == Takes.PHRASE
    return (start, end) if is_whole else (start + span[0], start + span[1])


def _row(text: str, at: int, sign: str) -> tuple[list[Span], int]:
    """The cells of the row that starts here, and where the next row starts."""
    cells = []
    while cell := _CELL[sign].match(text, at):
        start = cell.start(part := cell.lastindex or 0)
        cells.append((start, start + len(cell[part].rstrip())))
        at = cell.end() + 1
        if not text.startswith(sign, cell.end()):
            break
    return cells, at
