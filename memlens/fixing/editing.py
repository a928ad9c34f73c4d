"""Replaces or removes whole entries in one text, and leaves every other character as it is."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from memlens.analysis.copies.outline import FRONT_MATTER, ITEM
from memlens.analysis.copies.texts import line_numbers
from memlens.errors import DamagedFileError
from memlens.language.spans import Lines
from memlens.reading.safe_yaml import parse_yaml
from memlens.records import Claim
from memlens.vendor.fixing import Copy, Syntax

_FIELD = re.compile(r"(\s*[\w-]+:)\s+(.*)")


def edit(text: str, copies: Sequence[Copy], others: Sequence[Claim], syntax: Syntax) -> str:
    """The text with these copies changed. Each is a whole entry, and `others` are to be kept."""
    placed = [copy for copy in copies if not copy.is_new]
    if syntax.separator:
        kept = {number for memory in others for number in line_numbers(memory)}
        placed += repeats_of(text, placed, kept, syntax.separator)
    # From the end, so that each copy is still on the line where it was found.
    placed += [copy for copy in copies if copy.is_new and copy.memory.line]
    for copy in sorted(placed, key=lambda copy: (copy.memory.line or 0, not copy.is_new))[::-1]:
        if copy.is_new:
            text = _inserted(text, copy, syntax)
        else:
            text = _replaced(text, copy) if copy.text else _without_lines(text, copy.memory, syntax)
    for copy in copies:
        if copy.is_new and not copy.memory.line:
            text = _appended(text, copy.text, syntax)
    return text


def repeats_of(text: str, copies: list[Copy], kept: set[int], separator: str) -> list[Copy]:
    """The same changes for identical entries, which a vendor may read as one."""
    read = kept.union(*(line_numbers(copy.memory) for copy in copies))
    lines = [separator, *(line.strip() for line in text.strip("\n").split("\n")), separator]
    blank = len(text) - len(text.lstrip("\n"))
    lines[1:1] = [separator] * blank
    repeats = []
    for copy in copies:
        own = line_numbers(copy.memory)
        wanted = lines[own.start - 1 : own.stop + 1]
        for at in range(1, len(lines)) if wanted[0] == wanted[-1] == separator else ():
            if at not in read and lines[at - 1 : at + len(own) + 1] == wanted:
                again = replace(copy.memory, line=at, end_line=at + len(own) - 1)
                repeats.append(Copy(again, copy.text))
    return repeats


def _replaced(text: str, copy: Copy) -> str:
    entry = copy.memory
    start = text.index(entry.text, Lines(text).region(entry.line or 1)[0])
    is_field = (front := FRONT_MATTER.match(text)) and start < front.end()
    new = _as_field(copy.text) if is_field else copy.text
    return text[:start] + new + text[start + len(entry.text) :]


def _as_field(line: str) -> str:
    """A line of front matter, with its value quoted if YAML would otherwise misread it."""
    if not (field := _FIELD.fullmatch(line)):
        return line
    try:
        [value] = parse_yaml(line.strip()).values()
        is_sound = value == field[2] or field[2][0] in "\"'[|>" or not isinstance(value, str | dict)
    except (DamagedFileError, AttributeError, ValueError):
        is_sound = False
    return line if is_sound else f"{field[1]} {json.dumps(field[2], ensure_ascii=False)}"


def _without_lines(text: str, memory: Claim, syntax: Syntax) -> str:
    lines, numbers = text.split("\n"), line_numbers(memory)
    start, end = numbers.start - 1, numbers.stop - 1
    item = ITEM.match(lines[start])
    while syntax.above and start and re.match(syntax.above, lines[start - 1]):
        start -= 1
    while syntax.below and end < len(lines) and re.match(syntax.below, lines[end]):
        end += 1
    head, tail = lines[:start], lines[end:]
    if item and item[2]:
        renumber(tail, item[1], int(item[2]))
    # An entry takes one separator with it, so that none is left doubled or at an edge.
    for separator in dict.fromkeys((syntax.separator, "")):
        opens = bool(head) and head[-1].strip() == separator
        if any(tail) and tail[0].strip() == separator and (opens or not head):
            del tail[0]
        elif opens and not any(tail):
            del head[-1]
    return "\n".join(head + tail)


def renumber(lines: list[str], indent: str, number: int) -> None:
    """Close the gap that a removed step leaves in a list that counts up."""
    for at, line in enumerate(lines):
        item = ITEM.match(line)
        if item and item[1] == indent and item[2] == str(number + 1):
            lines[at] = f"{indent}{number}{line[item.end(2) :]}"
            number += 1
        elif line.strip() and not line.startswith((f"{indent} ", f"{indent}\t")):
            return


def _inserted(text: str, copy: Copy, syntax: Syntax) -> str:
    """The text with a new entry before the one on the copy's line, and so under its headings."""
    lines, at = text.split("\n"), (copy.memory.line or 1) - 1
    item = ITEM.match(lines[at])
    while syntax.above and at and re.match(syntax.above, lines[at - 1]):
        at -= 1
    new = [item[0] + copy.text] if item else [copy.text, syntax.separator]
    return "\n".join([*lines[:at], *new, *lines[at:]])


def _appended(text: str, addition: str, syntax: Syntax) -> str:
    body = text.rstrip("\n")
    if syntax.entry:
        entry, joint = syntax.entry(addition), syntax.separator and f"{syntax.separator}\n"
    elif item := ITEM.match(body.rpartition("\n")[2]):
        bullet = f"{int(item[2]) + 1}. " if item[2] else item[0][item.end(1) :]
        entry, joint = bullet + addition, ""
    else:
        entry, joint = addition, "\n" if "\n\n" in body else ""
    return f"{body}\n{joint}{entry}{text[len(body) :]}" if body.strip() else entry
