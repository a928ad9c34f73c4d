"""Takes a fix out of a text that has changed since.

The usual three-way merge calls it a conflict when two changes touch, and an assistant most often
adds its line right after the last one. Here only a change to the fix's own lines conflicts.
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from memlens.reading.decode import LINE_END


class ConflictError(Exception):
    """What the fix wrote has changed."""


class _Piece(NamedTuple):
    """A line, or a whole entry where a file has separators."""

    # With plain line ends, since an assistant may save the file with others.
    words: str
    raw: str
    # What stands between it and the next. The last has nothing.
    joint: str


def without_fix(
    before: str, after: str, now: str, separator: str = "", resumed: bool = False
) -> str:
    """Today's text with the fix taken out. What is already back is left, so it can run twice."""
    old, fixed, pieces = (_pieces(text, separator) for text in (before, after, now))
    wrote, has = ([piece.words for piece in version] for version in (fixed, pieces))
    places, lost = _places(wrote, has)
    # Two slots for each piece of today's text: what is put before it, and the piece itself.
    slots = [slot for piece in pieces for slot in ([], [piece])] + [[]]
    for start, end, back in _changes(fixed, old):
        missing = [wrote[at] for at in range(start, end) if at not in places]
        is_back = all(has.count(p.words) > wrote.count(p.words) for p in back if p.words.strip())
        first, last = _gap(places, start, end, len(has))
        if start == end:
            if not is_back and start in lost and not separator:
                raise ConflictError
            if not is_back:
                slots[2 * _place_for(back[0], start, places, pieces)] += back
        elif not missing:
            for at in range(start, end):
                slots[2 * places[at] + 1] = back if at == start else []
        elif not is_back:
            raise ConflictError
        elif not (back or resumed) and any(map(str.strip, has[first:last])):
            # Unless an interrupted undo took the added line out, this may be it in other words.
            raise ConflictError
    merged = [piece for slot in slots for piece in slot]
    return _joined(merged, now if pieces else before, separator)


def _pieces(text: str, separator: str) -> list[_Piece]:
    end = f"(?:{LINE_END.pattern})"
    joint = f"{end}{re.escape(separator)}{end}" if separator else end
    parts = re.split(f"({joint})", body) if (body := text.rstrip("\r\n")) else []
    joints = [*parts[1::2], ""]
    return [_Piece(LINE_END.sub("\n", raw), raw, joints[n]) for n, raw in enumerate(parts[::2])]


def _changes(fixed: list[_Piece], old: list[_Piece]) -> Iterator[tuple[int, int, list[_Piece]]]:
    """Each stretch that the fix wrote, with what stood there."""
    matcher = SequenceMatcher(None, [p.words for p in fixed], [p.words for p in old], False)
    for change, start, end, old_start, old_end in matcher.get_opcodes():
        back = old[old_start:old_end]
        if change == "replace" and end - start == len(back):
            yield from ((at, at + 1, [piece]) for at, piece in enumerate(back, start))
        elif change != "equal":
            yield start, end, back


def _places(wrote: list[str], has: list[str]) -> tuple[dict[int, int], set[int]]:
    """Where each unchanged piece now is, and the gaps whose neighbours have both changed."""
    blocks = SequenceMatcher(None, wrote, has, False).get_matching_blocks()
    places = {a + step: b + step for a, b, size in blocks for step in range(size)}
    return places, {at for at in range(1, len(wrote)) if not {at - 1, at} & places.keys()}


def _gap(places: dict[int, int], start: int, end: int, length: int) -> tuple[int, int]:
    """The stretch of today's text between the nearest unchanged pieces on either side."""
    first = max((place + 1 for at, place in places.items() if at < start), default=0)
    return first, min((place for at, place in places.items() if at >= end), default=length)


def _place_for(piece: _Piece, at: int, places: dict[int, int], pieces: list[_Piece]) -> int:
    """Where a removed piece goes back: after its old neighbour, and any lines nested under that."""
    first, last = _gap(places, at, at, len(pieces))
    changed = at - max((index + 1 for index in places if index < at), default=0)
    place = min(first + changed, last)
    while place < last and _indent(pieces[place]) > _indent(piece):
        place += 1
    return place


def _indent(piece: _Piece) -> int:
    return len(piece.words) - len(piece.words.lstrip(" \t"))


def _joined(pieces: list[_Piece], like: str, separator: str) -> str:
    end = next(iter(LINE_END.findall(like)), "\n")
    joint = f"{end}{separator}{end}" if separator else end
    parts = [part for piece in pieces for part in (piece.raw, piece.joint or joint)]
    return "".join(parts[:-1]) + like[len(like.rstrip("\r\n")) :]
