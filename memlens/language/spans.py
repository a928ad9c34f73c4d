"""Where a statement lies in its file, and how much of it a cut leaves."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

# Where a stretch of a text starts and ends.
Span = tuple[int, int]

_MARKER = re.compile(r"\s*(?:>\s*)*(?:(?:[-*+]|\d+[.)])\s+)?")
_LETTER = re.compile(r"[^\W_]")
_ENDING = re.compile(r"[^\w\s]*")
_ANCHOR = 16


class Lines:
    def __init__(self, text: str) -> None:
        self.text = text
        self._starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        # One line can say the same thing twice, so each search goes on from the last.
        self._resume: dict[int, int] = {}

    def region(self, line: int, end_line: int | None = None) -> Span:
        """Whole lines, counted from 1, without the last line break."""
        last = len(self._starts) - 1
        first = min(line, last)
        return self._starts[first - 1], self._starts[min(max(first, end_line or 0), last)] - 1

    def locate(self, statement: str, line: int, end_line: int | None = None) -> Span:
        """Where a statement is on its lines. As it has lost its markup, its letters will do."""
        start, end = self.region(line, end_line)
        for begin in (self._resume.get(line, start), start):
            if (at := self.text.find(statement, begin, end)) >= 0:
                span: Span | None = at, at + len(statement)
            else:
                span = self._by_letters(
                    statement, begin, min(end, begin + 4000 + 3 * len(statement))
                )
            if span:
                self._resume[line] = span[1]
                return span
        return self.content(start, end)

    def content(self, start: int, end: int) -> Span:
        """A region without its bullet."""
        marker = _MARKER.match(self.text, start, end)
        return marker.end() if marker else start, end

    def _by_letters(self, statement: str, start: int, end: int) -> Span | None:
        places = [letter.start() for letter in _LETTER.finditer(self.text, start, end)]
        letters = "".join(self.text[place] for place in places)
        wanted = "".join(_LETTER.findall(statement))
        first = letters.find(wanted)
        last = first + len(wanted) - _ANCHOR
        if first < 0:
            first = letters.find(wanted[:_ANCHOR])
            last = letters.find(wanted[-_ANCHOR:], max(0, first))
            if last < 0:
                return None
        if first < 0 or not wanted:
            return None
        after = places[min(last + _ANCHOR, len(places)) - 1] + 1
        ending = _ENDING.match(self.text, after, end)
        return places[first], ending.end() if ending else after


def merged(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        elif end > start:
            joined.append((start, end))
    return joined


def overlap(span: Span, kept: Iterable[Span]) -> int:
    """How many characters of a span are in `kept`, whose spans must not overlap each other."""
    first, last = span[0], max(span)
    return sum(
        min(last, end) - max(first, start) for start, end in kept if start < last and first < end
    )


def is_given(span: Span, kept: Iterable[Span]) -> bool:
    """Whether most of a span is kept, which is enough for a model to act on it."""
    return overlap(span, kept) * 2 > span[1] - span[0]


def gaps(kept: Iterable[Span], length: int) -> Iterator[Span]:
    position = 0
    for start, end in [*merged(kept), (length, length)]:
        if start > position:
            yield position, start
        position = end
