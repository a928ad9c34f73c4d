"""Dreaming's own output: the diary, and the reports of its phases. None of it is a claim."""

import re
from itertools import pairwise

from memlens.reading.collector import Collector
from memlens.records import View

_FENCE = re.compile(r"\s*<!--\s*openclaw:dreaming:(\w+):(start|end)\s*-->\s*")
_SECTION = re.compile(r"##? ")
_DIARY_HEADING = re.compile(r"##? Dream Diary\b", re.IGNORECASE)
_DREAM_OUTPUT = re.compile(
    r"""openclaw:dreaming: | \bconfidence[:=]\ ?[01]\.\d+\W+evidence[:=]
      | ^\W*(?:Candidate|Possible\ Lasting\ Truths):\ .*(?:Candidate:|confidence|evidence)
      | ^\W*Reflections:\ (?:Theme:|No\ strong\ patterns) | ^\W*Possible\ Lasting\ Truths:
      | \brecalls:\ \d+\W+status:\ staged | ^\W*(?:Light|REM|Deep)\ Sleep\b\W+(?:Candidate|Reflect)
    """,
    re.VERBOSE,
)
_CANDIDATE_FIELD = re.compile(r"\s+- (?:confidence|evidence|recalls|status): ")


def is_dream_output(text: str) -> bool:
    """True for a snippet that dreaming took from one of its own reports."""
    return bool(_DREAM_OUTPUT.search(text))


def take_fenced(out: Collector, view: View, path: str, lines: list[str]) -> list[range]:
    """Set aside the dream output within a note, blank it, and return its line numbers."""
    taken = []
    start = 0
    while start < len(lines):
        end = _end_of_output(out, path, lines, start)
        if end > start:
            is_diary = "diary" in lines[start].lower() and not lines[start].startswith("-")
            kind = "diary entry" if is_diary else "dream report"
            _set_aside(out, view, path, lines, range(start, end), kind)
            lines[start:end] = [""] * (end - start)
            taken.append(range(start + 1, end + 1))
        start = max(end, start + 1)
    return taken


def read_diary(out: Collector, view: View, path: str, lines: list[str]) -> None:
    breaks = [n for n, line in enumerate(lines) if line.strip() == "---" or _FENCE.fullmatch(line)]
    for before, end in pairwise([-1, *breaks, len(lines)]):
        opening = next(filter(str.strip, lines[before + 1 : end]), "")
        kind = "diary entry" if opening.startswith("*") else "dream report"
        _set_aside(out, view, path, lines, range(before + 1, end), kind)


def read_report(out: Collector, view: View, path: str, lines: list[str]) -> None:
    _set_aside(out, view, path, lines, range(len(lines)), "dream report")


def _end_of_output(out: Collector, path: str, lines: list[str], start: int) -> int:
    """Where dream output that begins on this line ends; the same line if none begins here."""
    if lines[start].startswith("- Candidate: "):
        # An edit can remove the fence and leave its list.
        end = start + 1
        while end < len(lines) and _CANDIDATE_FIELD.match(lines[end]):
            end += 1
        return end if end > start + 1 else start
    rest = range(start + 1, len(lines))
    if _DIARY_HEADING.match(lines[start]):
        # The assistant sometimes answers the diary prompt by writing in the day's note.
        return _next_section(lines, rest)
    opening = _FENCE.fullmatch(lines[start])
    if not opening or opening[2] != "start":
        return start
    following = next(((n, fence) for n in rest if (fence := _FENCE.fullmatch(lines[n]))), None)
    if following and following[1].groups() == (opening[1], "end"):
        return following[0] + 1
    out.warn(path, start + 1, "This dream output is never closed; it ends at the next heading.")
    return _next_section(lines, rest)


def _next_section(lines: list[str], rest: range) -> int:
    return next((n for n in rest if _SECTION.match(lines[n])), len(lines))


def _set_aside(
    out: Collector, view: View, path: str, lines: list[str], span: range, kind: str
) -> None:
    filled = [n for n in span if lines[n].strip() and not _FENCE.fullmatch(lines[n])]
    if any(not lines[n].startswith("#") for n in filled):
        text = "\n".join(lines[filled[0] : filled[-1] + 1])
        out.passage(view, path, text, kind, filled[0] + 1, filled[-1] + 1)
