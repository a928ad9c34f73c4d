"""Keeps long texts small in memory.

One curly quote makes Python store a whole string at two bytes a character, and one emoji at four.
Nearly every long answer in a chat export has one or the other.
"""

from collections.abc import Callable
from typing import TypeVar

Record = TypeVar("Record")
_SHORT = 200


def packed(field: str) -> Callable[[type[Record]], type[Record]]:
    """For a class with slots: hold this field as UTF-8, though it is read and set as a `str`."""

    def pack(kind: type[Record]) -> type[Record]:
        slot = getattr(kind, field)

        def read(record: Record) -> str:
            held: str | bytes = slot.__get__(record)
            return held.decode("utf-8", "surrogatepass") if isinstance(held, bytes) else held

        def write(record: Record, text: str) -> None:
            is_small = len(text) < _SHORT or text.isascii()
            slot.__set__(record, text if is_small else text.encode("utf-8", "surrogatepass"))

        setattr(kind, field, property(read, write))
        return kind

    return pack
