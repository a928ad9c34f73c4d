"""Keeps long texts small in memory.

One curly quote makes Python store a whole string at two bytes a character, and one emoji at four.
Nearly every long answer in a chat export has one or the other.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import pyarrow as pa

Record = TypeVar("Record")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_SHORT = 200
_HELD = "_held_"


def packed(field: str) -> Callable[[type[Record]], type[Record]]:
    """For a class with slots: hold this field as UTF-8, though it is read and set as a `str`."""

    def pack(kind: type[Record]) -> type[Record]:
        slot = getattr(kind, field)

        def read(record: Record) -> str:
            held: str | bytes = slot.__get__(record)
            return held.decode() if isinstance(held, bytes) else held

        def write(record: Record, text: str) -> None:
            is_small = len(text) < _SHORT or text.isascii()
            try:
                slot.__set__(record, text if is_small else text.encode())
            except UnicodeEncodeError:
                slot.__set__(record, text)

        setattr(kind, _HELD + field, slot)
        setattr(kind, field, property(read, write))
        return kind

    return pack


def text_column(records: Sequence[object], field: str) -> "pa.Array":
    """One field of these records as a database can hold it, without unpacking it on the way."""
    import pyarrow as pa

    is_packed = bool(records) and hasattr(records[0], _HELD + field)
    held = list(map(attrgetter(_HELD + field if is_packed else field), records))
    with suppress(UnicodeEncodeError):
        column = pa.array(held, pa.large_string())
        if b"\0" not in (column.buffers()[2] or pa.py_buffer(b"")).to_pybytes():
            return column
    texts = map(attrgetter(field), records)
    return pa.array([text and storable(text) for text in texts], pa.large_string())


def storable(text: str) -> str:
    """Replace what a database cannot hold: NULs and half characters."""
    # This runs for every stored value, and the pattern is many times slower than these checks.
    try:
        if "\0" not in text and (text.isascii() or text.encode()):
            return text
    except UnicodeEncodeError:
        pass
    return _UNSTORABLE.sub("\ufffd", text)
