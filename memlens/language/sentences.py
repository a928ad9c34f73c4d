"""Splitting text into sentences, and small helpers for writing them."""

import re
from collections.abc import Sequence

import regex

_BOUNDARY = re.compile(r"""[.!?。！？\n](?:(?<=[.!?])["”’')\]]{0,2}([ \t]+)|(?<![.!?]))""")
# An abbreviation, an initial, or the number of an item.
_NO_END = regex.compile(
    r"(?<=(?:\b(?:e\.g|i\.e|vs|cf|approx|Mr|Mrs|Ms|Dr|Prof|St|\p{Lu})|(?:^|\n|[:.!?] )\d\d?)\.)"
)


def spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence. A line break ends one too."""
    bounds = []
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        if not boundary[1]:
            end = boundary.end() - (boundary[0] == "\n")
        elif _NO_END.match(text, end := boundary.start(1)):
            continue
        bounds.append((start, end))
        start = boundary.end()
    bounds.append((start, len(text)))
    return [(start, end) for start, end in bounds if text[start:end].strip()]


def sentences(text: str) -> list[str]:
    if not _BOUNDARY.search(text):
        return [text.strip()] if text.strip() else []
    return [text[start:end].strip() for start, end in spans(text)]


def shorten(text: str, limit: int = 90) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def abridge(text: str, limit: int = 90) -> str:
    """As `shorten`, but ending with a whole word, in a script that has spaces."""
    line = " ".join(text.split())
    end = line.rfind(" ", limit // 2, limit)
    return f"{line[:end]}…" if len(line) > limit and end > 0 else shorten(line, limit)


def count(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
