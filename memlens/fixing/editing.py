"""Changes the copies in one text, and leaves every other character as it is."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from memlens.errors import DamagedFileError
from memlens.fixing.rules import Copy, Syntax
from memlens.fixing.wording import FRONT_MATTER, difference, swap_once
from memlens.memories import Memory
from memlens.reading.safe_yaml import parse_yaml
from memlens.spans import Lines

_ITEM = re.compile(r"(\s*(?:>\s*)*)(?:[-*+•◦▪‣●·]|(\d+)[.)])\s+")
# What stands around a statement and says nothing without it: tags, dates, citations.
_TRIMMINGS = re.compile(r"\[[^\]]*\]|\([^)]*\)|<!--.*?-->|^\W*\d+[.)]", re.DOTALL)
_OPENS_WITH_LINK = re.compile(r"\W*\[[^\]]+\]\([^)]+\)")
_FIELD = re.compile(r"(\s*[\w-]+:)\s")
_EMPHASIS = "*_`"


def edit(
    text: str, copies: Sequence[Copy], others: Sequence[Memory], syntax: Syntax
) -> tuple[str, list[Copy]]:
    """The new text, and the copies that could not be changed safely. `others` are to be kept."""
    left = []
    kept = [*others, *(copy.memory for copy in copies if copy.text)]
    kept_lines = {number for memory in kept for number in _numbers(memory)}
    placed = [copy for copy in copies if not copy.is_new]
    if syntax.separator:
        placed += _repeats(text.split("\n"), placed, kept_lines)
    # From the end, so that each copy is still on the line where it was found.
    for copy in sorted(placed, key=lambda copy: copy.memory.line or 0)[::-1]:
        changed = _changed(text, copy, kept_lines, syntax)
        if changed is None:
            left.append(copy)
            kept_lines.update(_numbers(copy.memory))
        else:
            text = changed
    for copy in copies:
        if copy.is_new:
            text = _appended(text, copy.text, syntax)
    return text, left


def _repeats(lines: list[str], copies: list[Copy], kept: set[int]) -> list[Copy]:
    """A vendor may read identical entries as one, so the second would take the first's place."""
    read = kept.union(*(_numbers(copy.memory) for copy in copies))
    lines = [line.strip() for line in lines]
    found = []
    for copy in (copy for copy in copies if copy.memory.line):
        own = _numbers(copy.memory)
        wanted = lines[own.start - 1 : own.stop - 1]
        for at in range(len(lines)):
            if at + 1 not in read and lines[at : at + len(own)] == wanted:
                again = replace(copy.memory, line=at + 1, end_line=at + len(own))
                found.append(Copy(again, copy.text))
    return found


def _changed(text: str, copy: Copy, kept: set[int], syntax: Syntax) -> str | None:
    memory, lines = copy.memory, Lines(text)
    if copy.by_hand or not memory.line:
        return None
    first, last = lines.region(memory.line, memory.end_line)
    start, end = _with_markup(text, *lines.locate(memory.text, memory.line, memory.end_line))
    before, written, after = text[first:start], text[start:end], text[end:last]
    is_alone = kept.isdisjoint(_numbers(memory))
    if (front := FRONT_MATTER.match(text)) and start < front.end():
        field = _field(text[first:last], memory.text, copy.text)
        return None if field is None else text[:first] + field + text[last:]
    old, new = difference(memory.text, copy.text)
    if copy.text and (swapped := swap_once(written, old, new)):
        return text[:start] + swapped + text[end:]
    if text[first:last].lstrip().startswith("|") and "|" in written:
        # A row's statement is made of its cells, and cannot be put back into them.
        cells = text[first:last].split("|")
        is_whole = is_alone and all(_letters(cell) in _letters(memory.text) for cell in cells)
        return _without_lines(text, memory, syntax) if is_whole and not copy.text else None
    if _letters(written) != _letters(memory.text):
        return None
    if copy.text:
        return text[:start] + copy.text + text[end:]
    beside = (line for line in after.split("\n") if not re.match(syntax.below or "$^", line))
    says_more = _letters(_TRIMMINGS.sub("", " ".join([before, *beside])))
    if is_alone and not (says_more or _OPENS_WITH_LINK.match(before)):
        return _without_lines(text, memory, syntax)
    after = after.lstrip(" ;")
    if after.startswith("\n") and not _ITEM.match(after[1:]):
        after = after.lstrip()
    return text[:first] + (before + after if after else before.rstrip(" ;—–-\n")) + text[last:]


def _with_markup(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen a span until each emphasis, link and bracket that it opens or closes is whole."""
    inner = text[start:end]
    for opener, closer in ("[]", "()", "“”"):
        opened, closed = inner.find(opener), inner.find(closer)
        if closed >= 0 and not 0 <= opened < closed and text[start - 1 : start] == opener:
            start -= 1
    if text[start:end].endswith("](") and (closed := text.find(")", end)) >= 0:
        end = closed + 1
    lead = text[max(0, start - 3) : start]
    marks = lead[len(lead.rstrip(_EMPHASIS)) :]
    return (start - len(marks) if marks and marks[::-1] in text[start:end] else start), end


def _field(line: str, old: str, new: str) -> str | None:
    """A line of front matter, which must still be YAML afterwards."""
    try:
        [value] = parse_yaml(line.strip()).values()
    except (DamagedFileError, AttributeError, ValueError):
        return None
    if not (name := _FIELD.match(line)) or not isinstance(value, str) or old not in value:
        return None
    value = " ".join(value.replace(old, new, 1).split())
    try:
        is_plain = parse_yaml(f"field: {value}") == {"field": value}
    except DamagedFileError:
        is_plain = False
    return f"{name[1]} {value if is_plain else json.dumps(value, ensure_ascii=False)}"


def _without_lines(text: str, memory: Memory, syntax: Syntax) -> str:
    lines, numbers = text.split("\n"), _numbers(memory)
    start, end = numbers.start - 1, numbers.stop - 1
    item = _ITEM.match(lines[start])
    while syntax.above and start and re.match(syntax.above, lines[start - 1]):
        start -= 1
    while syntax.below and end < len(lines) and re.match(syntax.below, lines[end]):
        end += 1
    head, tail = lines[:start], lines[end:]
    if item and item[2]:
        _renumber(tail, item[1], int(item[2]))
    # An entry takes one separator with it, so that none is left doubled or at an edge.
    for separator in dict.fromkeys((syntax.separator, "")):
        opens = bool(head) and head[-1].strip() == separator
        if any(tail) and tail[0].strip() == separator and (opens or not head):
            del tail[0]
        elif opens and not any(tail):
            del head[-1]
    return "\n".join(head + tail)


def _renumber(lines: list[str], indent: str, number: int) -> None:
    """Close the gap that a removed step leaves in a list that counts up."""
    for at, line in enumerate(lines):
        item = _ITEM.match(line)
        if item and item[1] == indent and item[2] == str(number + 1):
            lines[at] = f"{indent}{number}{line[item.end(2) :]}"
            number += 1
        elif line.strip() and not line.startswith((f"{indent} ", f"{indent}\t")):
            return


def _appended(text: str, addition: str, syntax: Syntax) -> str:
    body = text.rstrip("\n")
    if syntax.entry:
        entry, joint = syntax.entry(addition), syntax.separator and f"{syntax.separator}\n"
    elif item := _ITEM.match(body.rpartition("\n")[2]):
        bullet = f"{int(item[2]) + 1}. " if item[2] else item[0][item.end(1) :]
        entry, joint = bullet + addition, ""
    else:
        entry, joint = addition, "\n" if "\n\n" in body else ""
    return f"{body}\n{joint}{entry}{text[len(body) :]}" if body.strip() else entry


def _numbers(memory: Memory) -> range:
    first = memory.line or 0
    return range(first, max(first, memory.end_line or 0) + 1)


def _letters(text: str) -> str:
    return re.sub(r"\]\([^)]*\)|<!--.*?-->|[\W_]", "", text)
