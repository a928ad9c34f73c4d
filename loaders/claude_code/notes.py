"""Claude's Markdown: front matter, index lines, and the limit on the index."""

import re
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import unquote

from memlens.prompting import Fill
from memlens.reading.blocks import Block, Document, parse
from memlens.reading.decode import as_mapping, as_text, utf16_length
from memlens.reading.pieces import logical_blocks

from .layout import INDEX_CHARS, INDEX_LINES

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.S)
_FIELD = re.compile(r"^[ \t]*(\w+):[ \t]*(\S.*)$", re.M)
# A star or other marks can come before the link.
_POINTER = re.compile(
    r"[^\w\[]*_*\[([^\]\n]+)\]\(<?([^)#\n>]{1,255}\.md)[^)\n]{0,255}\)[*_]*(?:\s*[—–:-]|\s*$)"
)
_AFTER_TITLE = re.compile(r"\s*[—–:-]+\s*")
_LABEL = re.compile(r"(?:\*\*|__)(Why|How to apply):?(?:\*\*|__):?")
_PLAIN_LABEL = re.compile(r"(Why|How to apply):?\s+")
_SEE_ALSO = re.compile(
    r"\s?\b(?:See(?: also)?|Related):? (?:\[\[[^\[\]]+\]\](?:,? and |, | )?)+\.?"
)


@dataclass(slots=True)
class Note:
    fields: dict[str, Any]
    blocks: list[Block]
    problems: list[tuple[int, str]]
    description: Block | None = None
    # The topic file that an index line sums up, by line.
    pointers: dict[int, str] = field(default_factory=dict)


def parse_note(text: str) -> Note:
    document = parse(text)
    note = Note(_fields(text, document), [], document.problems)
    if note.fields and not document.front_matter and (matter := _FRONT_MATTER.match(text)):
        # The fields were read leniently, so their not being YAML is no problem.
        last_line = matter[0].rstrip().count("\n") + 1
        if note.problems[-1][0] <= last_line:
            note.problems = note.problems[:-1]
    for block in document.blocks:
        if pointer := _POINTER.match(block.raw) if block.kind == "item" else None:
            note.pointers[block.line] = unquote(pointer[2])
            note.blocks.append(_without_title(block, pointer[1]))
        elif _LABEL.search(block.raw):
            note.blocks += map(_without_label, _labelled_parts(block))
        else:
            note.blocks.append(block)
    for block in note.blocks:
        if block.kind in ("item", "paragraph"):
            block.text = _SEE_ALSO.sub("", block.text)
    if description := as_text(note.fields.get("description")).strip():
        line = text.count("\n", 0, text.find("\ndescription:") + 1) + 1
        note.description = Block("item", description, line, line, "Description")
    return note


def index_limit(
    counted: list[tuple[int, str]], budget: int = INDEX_CHARS
) -> tuple[int, str] | None:
    """The first line of an index that is not sent, and why."""
    used = 0
    for count, (number, line) in enumerate(counted, start=1):
        used += utf16_length(line) + (count > 1)
        if count > INDEX_LINES:
            size = f"{INDEX_LINES} lines of MEMORY.md load, and it has {len(counted):,}"
        elif used > budget:
            size = f"{budget:,} characters of MEMORY.md load"
        else:
            continue
        return number, f"Only the first {size}. Nothing from line {number} on is sent."
    return None


def index_fills(counted: list[tuple[int, str]], budget: int = INDEX_CHARS) -> list[Fill]:
    near = "Claude Code is about to stop loading its last lines, where new memories go."
    over = "Claude Code does not load its last lines, where new memories go."
    size = utf16_length("\n".join(line for _, line in counted))
    return [
        Fill(size, budget, "characters", near, over),
        Fill(len(counted), INDEX_LINES, "lines", near, over),
    ]


def counted_lines(text: str) -> list[tuple[int, str]]:
    """An index's numbered lines, without front matter, comments and blank lines at its ends."""
    lines = dict(enumerate(text.rstrip().split("\n"), start=1))
    matter = _FRONT_MATTER.match(text)
    dropped = set(range(1, matter[0].rstrip().count("\n") + 2)) if matter else set()
    for block in (block for block in parse(text).blocks if block.kind == "comment"):
        first, last = lines.get(block.line, ""), lines.get(block.end_line, "")
        if first.lstrip().startswith("<!--") and last.rstrip().endswith("-->"):
            end = block.end_line + 1
            while lines.get(end) == "":
                end += 1
            dropped.update(range(block.line, end))
    kept = [(number, line) for number, line in lines.items() if number not in dropped]
    return kept[next((n for n, (_, line) in enumerate(kept) if line.strip()), 0) :]


def _fields(text: str, document: Document) -> dict[str, Any]:
    if matter := document.front_matter:
        return as_mapping(matter.get("metadata")) | matter
    # An unquoted colon or glob is not YAML, but it is common, and Claude Code accepts it.
    match = _FRONT_MATTER.match(text)
    lines = match[1] if match and document.problems else ""
    fields = {key: value.strip("\"' ") for key, value in _FIELD.findall(lines)}
    if paths := re.search(r"^paths:[ \t]*\n((?:\s*- .*\n?)+)", lines, re.M):
        fields["paths"] = ", ".join(re.findall(r"- *(.*)", paths[1]))
    return fields


def _without_title(block: Block, title: str) -> Block:
    shown = re.sub(r"[`*]", "", title)
    rest = block.text.partition(shown)[2] if shown else ""
    dash = _AFTER_TITLE.match(rest)
    summary = rest[dash.end() :] if dash else ""
    return replace(block, text=summary, heading=shown) if summary else block


def _labelled_parts(block: Block) -> list[Block]:
    """Split a paragraph at each label, even if the line before it has no full stop."""
    if block.kind != "paragraph":
        return [block]
    parts: list[Block] = []
    line = block.line
    for text in re.split(r"\n(?=(?:Why|How to apply)\b)", block.text):
        end = line + text.count("\n")
        parts += logical_blocks([replace(block, text=text, line=line, end_line=end)])
        line = end + 1
    return parts


def _without_label(block: Block) -> Block:
    label = _PLAIN_LABEL.match(block.text)
    return replace(block, text=block.text[label.end() :], heading=label[1]) if label else block
