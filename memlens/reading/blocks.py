"""Markdown as a flat list of blocks, each with its lines, heading and parent."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from markdown_it.token import Token

from memlens.errors import DamagedFileError
from memlens.language.dates import DATE
from memlens.language.junk import MERGE_MARKER
from memlens.language.secrets import MASK
from memlens.language.sentences import sentences
from memlens.reading.markdown import block_tokens, plain
from memlens.reading.safe_yaml import parse_yaml

# A comment that never closes takes the rest, or each later one would search to the end again.
_COMMENT_OR_FENCE = re.compile(r"^ *(```|~~~).*?^ *\1|`[^`\n]*`|(<!--.*?-->)|<!--.*", re.S | re.M)
# `3*4` and `\\host\_share` mean what they say, so the parser is given stand-ins for their marks.
_LITERAL = re.compile(r"(?<=\w)\*(?=\w)|\\\\[\w.$-]+\\\S*|\b[A-Z]:\\\S*")
_INNER_STAR = re.compile(r"\*(?<=\w\*)\w")
_HIDE, _SHOW = str.maketrans("*\\", "\ufdd0\ufdd1"), str.maketrans("\ufdd0\ufdd1", "*\\")
_OTHER_BULLET = re.compile(rf"^([ \t]*)(?!{MASK.pattern})(?:[•◦▪‣●·]|[–—](?=[ \t]))[ \t]*", re.M)
MERGE_OPENS = re.compile(r"^<{7} ", re.MULTILINE)
_DATED_LINE = re.compile(rf"(?:[-*] |\d+\. )?\[(?:{DATE}|unknown)\]", re.IGNORECASE)


@dataclass(slots=True)
class Block:
    kind: Literal["item", "paragraph", "row", "code", "comment"]
    # Without markup. Line breaks are kept, so that a part's line can be counted.
    text: str
    line: int
    end_line: int
    heading: str | None = None
    parent: "Block | None" = None
    children: "list[Block]" = field(default_factory=list)
    # As written, for fields in which markup characters mean nothing.
    raw: str = ""
    struck_out: bool = False
    # An item's bullet, or the "." or ")" after its number.
    marker: str = "-"
    # The headings that it stands under, the nearest first.
    headings: tuple[str, ...] = ()

    @property
    def is_prose(self) -> bool:
        return self.kind not in ("code", "comment")


@dataclass(slots=True)
class Document:
    blocks: list[Block] = field(default_factory=list)
    front_matter: dict[str, Any] = field(default_factory=dict)
    title: str | None = None
    problems: list[tuple[int, str]] = field(default_factory=list)
    front_matter_text: str = ""

    def line_of(self, key: str) -> int | None:
        """The line on which a front matter field stands."""
        for number, line in enumerate(self.front_matter_text.split("\n"), start=2):
            if line.startswith(f"{key}:"):
                return number
        return None


def parse(text: str, first_line: int = 1) -> Document:
    builder = _Builder(first_line)
    builder.read(text)
    builder.document.blocks.sort(key=lambda block: block.line)
    return builder.document


class _Builder:
    def __init__(self, first_line: int) -> None:
        self.document = Document()
        self._first_line = first_line
        self._headings: dict[str, str] = {}
        self._source: list[str] = []

    def read(self, text: str) -> None:
        text = _OTHER_BULLET.sub(r"\1- ", text.replace("\u00a0", " "))
        text = self._take_comments(self._without_merge_markers(text))
        if "\\" in text or _INNER_STAR.search(text):
            text = _LITERAL.sub(lambda match: match[0].translate(_HIDE), text)
        lines = text.split("\n")
        tokens = block_tokens("\n".join(lines))
        # Blanking a line keeps every other line's number.
        for _ in range(5):
            if not (false_markers := self._false_markers(tokens, lines)):
                break
            lines = ["" if number in false_markers else line for number, line in enumerate(lines)]
            tokens = block_tokens("\n".join(lines))
        self._source = lines
        self._visit(tokens)
        if "\ufdd0" not in text and "\ufdd1" not in text:
            return
        for block in self.document.blocks:
            block.text, block.raw = block.text.translate(_SHOW), block.raw.translate(_SHOW)

    def _without_merge_markers(self, text: str) -> str:
        if not (opening := MERGE_OPENS.search(text)):
            return text
        problem = "A merge was left unfinished here. Both sides are read, and its markers are not."
        line = self._first_line + text.count("\n", 0, opening.start())
        self.document.problems.append((line, problem))
        return text[: opening.start()] + MERGE_MARKER.sub("", text[opening.start() :])

    def _take_comments(self, text: str) -> str:
        if "-->" not in text:
            return text
        line, counted = self._first_line, 0

        def take(match: re.Match[str]) -> str:
            nonlocal line, counted
            if not match[2]:
                return match[0]
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            breaks = match[2].count("\n")
            self.document.blocks.append(Block("comment", match[2][4:-3], line, line + breaks))
            return "\n" * breaks

        return _COMMENT_OR_FENCE.sub(take, text)

    def _false_markers(self, tokens: list[Token], lines: list[str]) -> set[int]:
        """The lines of fences and rules that would hide ordinary notes."""
        numbers: set[int] = set()
        for node in tokens:
            if node.type not in ("fence", "front_matter") or not node.map:
                continue
            start, last = node.map[0], min(node.map[1], len(lines)) - 1
            if node.type == "front_matter":
                if not re.match(r"\s*(#.*\n)*[\w-]+:", node.content):
                    numbers |= {start, last}
            elif last == start or not lines[last].strip(" >\t").startswith(node.markup):
                problem = "This code fence is never closed; the lines after it were read as notes."
                self.document.problems.append((start + self._first_line, problem))
                numbers.add(start)
            elif _is_fenced_list(node):
                numbers |= {start, last}
        return numbers

    def _visit(self, tokens: list[Token]) -> None:
        # One entry for each open list item: the item, or its parent's if it has no text of its own.
        parents: list[Block | None] = [None]
        for at, node in enumerate(tokens):
            if node.type == "paragraph_open":
                before = tokens[at - 1]
                if before.type == "list_item_open":
                    own, after = self._item_and_after(tokens[at + 1])
                    parents[-1] = item = self._add("item", own, parents[-1])
                    item.marker = before.markup
                    if after:
                        self._add("paragraph", after, None)
                else:
                    self._add("paragraph", tokens[at + 1], parents[-1])
            elif node.type == "list_item_open":
                parents.append(parents[-1])
            elif node.type == "list_item_close":
                parents.pop()
            elif node.type == "heading_open":
                self._visit_heading(node, tokens[at + 1])
            elif node.type == "fence":
                self._append(Block("code", node.content, *self._lines(node)), parents[-1])
            elif node.type == "table_open":
                self._visit_table(tokens, at, parents[-1])
            elif node.type == "front_matter":
                self._front_matter(node)

    def _item_and_after(self, inline: Token) -> tuple[Token, Token | None]:
        """Split a list item from a new sentence at the margin, which Markdown would add to it."""
        lines, (start, end) = inline.content.split("\n"), inline.map or (0, 1)
        for number in range(1, len(lines)):
            if self._source[start + number][:1].isupper() and _ends_a_sentence(lines[number - 1]):
                own, after = "\n".join(lines[:number]), "\n".join(lines[number:])
                return (
                    inline.copy(content=own, map=[start, start + number]),
                    inline.copy(content=after, map=[start + number, end]),
                )
        return inline, None

    def _visit_heading(self, node: Token, inline: Token) -> None:
        text = plain(inline.content).strip()
        # A rule straight under some notes makes a heading of them in Markdown, not in meaning.
        if not node.markup.startswith("#") and ("\n" in text or text.endswith((".", "。"))):
            self._add("paragraph", inline, None)
            return
        text = text.translate(_SHOW)
        above = {tag: title for tag, title in self._headings.items() if tag < node.tag}
        self._headings = {node.tag: text} | above
        if node.tag == "h1" and self.document.title is None:
            self.document.title = text

    def _visit_table(self, tokens: list[Token], at: int, parent: Block | None) -> None:
        rows: list[tuple[Token, list[str]]] = []
        while (node := tokens[at]).type != "table_close":
            if node.type == "tr_open":
                rows.append((node, []))
            elif node.type == "inline":
                rows[-1][1].append(plain(node.content).strip())
            at += 1
        for row, values in rows[1:]:
            cells = zip(rows[0][1], values, strict=False)
            text = ", ".join(f"{label}: {cell}" if label else cell for label, cell in cells if cell)
            self._append(Block("row", text, *self._lines(row)), parent)

    def _front_matter(self, node: Token) -> None:
        try:
            fields = parse_yaml(node.content.translate(_SHOW))
        except DamagedFileError as error:
            line = self._first_line + (error.line or 0)
            self.document.problems.append((line, f"The front matter was left out. {error}"))
        else:
            self.document.front_matter = fields if isinstance(fields, dict) else {}
            self.document.front_matter_text = node.content

    def _add(
        self, kind: Literal["item", "paragraph"], inline: Token, parent: Block | None
    ) -> Block:
        block = Block(kind, plain(inline.content), *self._lines(inline), raw=inline.content)
        if struck := re.fullmatch(r"~~(.+)~~", block.text.strip(), re.S):
            block.text, block.struck_out = struck[1], True
        return self._append(block, parent)

    def _append(self, block: Block, parent: Block | None) -> Block:
        block.headings, block.parent = tuple(self._headings.values()), parent
        block.heading = next(iter(block.headings), None)
        if parent:
            parent.children.append(block)
        self.document.blocks.append(block)
        return block

    def _lines(self, node: Token) -> tuple[int, int]:
        start, end = node.map or (0, 1)
        return start + self._first_line, end + self._first_line - 1


def _ends_a_sentence(line: str) -> bool:
    return sentences(f"{line} Next")[-1] == "Next"


def _is_fenced_list(fence: Token) -> bool:
    """Whether a code fence holds dated memories, as when an assistant makes a list copyable."""
    lines = [line for line in fence.content.split("\n") if line.strip()]
    dated = sum(bool(_DATED_LINE.match(line.strip())) for line in lines)
    return fence.info.strip() in ("", "text", "markdown", "md") and dated * 2 >= len(lines) > 0
