"""Query results as CSV in which no cell can act as a formula."""

import csv
import io
import re

from memlens.store.snapshot import QueryResult

_ACTS_AS_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def to_csv(result: QueryResult) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in (result.columns, *result.rows))
    return text.getvalue()


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _ACTS_AS_FORMULA.match(value) else value
