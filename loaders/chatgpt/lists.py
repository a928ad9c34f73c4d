"""Whole lists of saved memories: a chat's snapshot, and the file that browser tools download."""

import re
from functools import lru_cache
from typing import Any

from memlens.language.dates import find_date, to_utc
from memlens.reading.decode import as_mapping, as_text

from ..history import Wording

_DATED = re.compile(r"^\d+\. +\[(\d{4}-\d\d-\d\d)\]\.? *", re.MULTILINE)
_UNDATED = re.compile(r"^\d+\. +()", re.MULTILINE)
_HEADING = re.compile(r"^#+ .*", re.MULTILINE)


@lru_cache(maxsize=16)
def snapshot_wordings(text: str, context: str | None) -> list[Wording]:
    """The memories in a snapshot. One can hold a numbered list, so dated numbers come first."""
    _, *parts = (_DATED if _DATED.search(text) else _UNDATED).split(text)
    rows = zip(parts[::2], parts[1::2], strict=True)
    unnumbered = (("", line) for line in _HEADING.sub("", text).split("\n"))
    wordings = (_wording(stamp, body, context) for stamp, body in (rows if parts else unnumbered))
    return [wording for wording in wordings if wording.text]


# One snapshot differs from the last by a line or two.
@lru_cache(maxsize=4096)
def _wording(stamp: str, body: str, context: str | None) -> Wording:
    time, text = find_date(stamp), " ".join(body.split())
    return Wording(text, context=context, time=time, time_basis="day" if time else None)


def row_wording(row: Any) -> Wording | None:
    row = as_mapping(row)
    if not (text := " ".join(as_text(row.get("content")).split())):
        return None
    # The present wording dates from the last change.
    stamp = row.get("updated_at") or row.get("created_at") or row.get("created_timestamp")
    time = to_utc(stamp)
    only_a_day = isinstance(stamp, str) and len(stamp) == len("2026-01-01")
    return Wording(
        text,
        native_id=str(row["id"]) if row.get("id") is not None else None,
        time=time,
        time_basis=None if time is None else "day" if only_a_day else "logged",
    )
