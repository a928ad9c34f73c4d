"""A file as it would read if it held other memories, such as those of a corrected copy."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from memlens.language.spans import Lines, Span
from memlens.prompting import Source
from memlens.records import Claim


class Located(NamedTuple):
    source: Source
    # Where each memory lies in its text, by id.
    spans: dict[str, Span]


class _Splice(NamedTuple):
    start: int
    end: int
    put: list[Claim]


def revised(source: Source, before: list[Claim], after: list[Claim]) -> Located:
    """The file with its memories changed. A new one takes its line's place, or goes at the end."""
    lines, staying = Lines(source.text), {memory.id for memory in after}
    spans = {m.id: lines.locate(m.text, m.line or 1, m.end_line) for m in before}
    replacements: dict[tuple[int | None, str], list[Claim]] = defaultdict(list)
    for memory in after:
        if memory.id not in spans:
            replacements[memory.line, memory.cluster].append(memory)
    sharing = Counter(
        n for m in before for n in range(m.line or 1, (m.end_line or m.line or 1) + 1)
    )
    edits = []
    for memory in (memory for memory in before if memory.id not in staying):
        put = replacements.pop((memory.line, memory.cluster), [])
        if sharing[memory.line or 1] > 1:
            edits.append(_Splice(*spans[memory.id], put))
            continue
        region = lines.region(memory.line or 1, memory.end_line)
        edits.append(_Splice(*(lines.content(*region) if put else _with_gap(source, region)), put))
        edits += [
            _Splice(*_with_gap(source, twin), [])
            for twin in _repeats(source.text, region)
            if not sharing[source.text.count("\n", 0, twin[0]) + 1]
        ]
    kept = {name: span for name, span in spans.items() if name in staying}
    text, moved = _spliced(source.text, sorted(edits, key=lambda edit: edit[:2]), kept)
    for memory in (memory for new in replacements.values() for memory in new):
        text = text.rstrip() + source.view.separator * bool(text.strip()) + source.view.bullet
        moved[memory.id] = len(text), len(text := text + memory.text)
    return Located(replace(source, text=text), moved)


def _repeats(text: str, region: Span) -> Iterator[Span]:
    """The other places that have the same lines, which a loader may read as one memory."""
    own = re.compile(f"^{re.escape(text[slice(*region)])}$", re.MULTILINE)
    return (match.span() for match in own.finditer(text) if match.start() != region[0])


def _with_gap(source: Source, region: Span) -> Span:
    """Whole lines, and the separator that they no longer need."""
    (start, end), gap = region, source.view.separator
    if source.text.startswith(gap, end):
        return start, end + len(gap)
    return (start - len(gap), end) if source.text.endswith(gap, 0, start) else (start, end + 1)


def _spliced(
    text: str, edits: list[_Splice], spans: dict[str, Span]
) -> tuple[str, dict[str, Span]]:
    result, position, placed = "", 0, {}
    ends, shifts = [0], [0]
    for start, end, put in edits:
        result += text[position:start]
        for number, memory in enumerate(put):
            result += " " * bool(number)
            placed[memory.id] = len(result), len(result := result + memory.text)
        position = max(position, end)
        ends.append(position)
        shifts.append(len(result) - position)
    for name, (start, end) in spans.items():
        shift = shifts[bisect_right(ends, start) - 1]
        placed[name] = start + shift, end + shift
    return result + text[position:], placed
