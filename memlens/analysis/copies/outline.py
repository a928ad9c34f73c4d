"""What each line of a file stands under."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from memlens.judging.headed_text import HeadedText
from memlens.reading.markdown import plain
from memlens.records import Claim, File

ITEM = re.compile(r"(\s*(?:>\s*)*)(?:[-*+•◦▪‣●·]|(\d+)[.)])\s+")
FRONT_MATTER = re.compile(r"---\n[\w-]+:.*?\n---(?=\n|\Z)", re.DOTALL)
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_BREAK = re.compile(r"\s*(?:§|-{3,}|={3,}|\*{3,})\s*")
_NAMING_FIELD = re.compile(r"^(?:name|title|about|subject|person):\s*(.+)", re.MULTILINE)


class Position(NamedTuple):
    # Headings, a label such as "Mum:", and the lines that it is indented under.
    titles: tuple[str, ...] = ()
    # The last line of prose before it in its section, which may say whom it goes on about.
    lead: str = ""
    in_code: bool = False
    in_table: bool = False
    # The headings alone, the outermost first.
    headings: tuple[str, ...] = ()


def outline(text: str) -> list[Position]:
    """A position for each line."""
    front = FRONT_MATTER.match(text)
    named = _NAMING_FIELD.findall(front[0]) if front else []
    headings: dict[int, str] = {}
    parents: list[tuple[int, str]] = []
    label, lead, previous, in_code = "", "", "", False
    positions = []
    for line in text.split("\n"):
        words, indent = line.strip(), len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        in_code ^= bool(_FENCE.match(line))
        heading = None if in_code else _HEADING.match(line)
        is_prose = bool(words) and not (in_code or indent or ITEM.match(line) or words[0] in "|`<")
        if heading or _BREAK.fullmatch(line):
            label, lead, is_prose = "", "", False
        elif is_prose and not previous and lead != label:
            label = ""
        elif words[:1] == "|" and not previous and parents and parents[-1][1] != label:
            # The label was for the list between, and not for this table.
            label = ""
        if heading:
            headings = {n: title for n, title in headings.items() if n < len(heading[1])}
        parents = [parent for parent in parents if parent[0] < indent or not words]
        titles = (*named, *headings.values(), label, *(parent for _, parent in parents))
        above = tuple(headings.values())
        positions.append(
            Position(tuple(filter(None, titles)), lead, in_code, words[:1] == "|", above)
        )
        if heading:
            headings[len(heading[1])] = heading[2].strip()
        elif words:
            parents.append((indent, ITEM.sub("", words, count=1)))
        if is_prose:
            lead, label = words, words if _is_label(words) else label
        previous = words
    return positions


def _is_label(line: str) -> bool:
    is_bold = line.startswith(("**", "__")) and line.endswith(("**", "__"))
    is_title = (
        len(line.split()) <= 3 and line.istitle() and line[-1] not in ".!?" and ":" not in line
    )
    return is_bold or is_title or line.endswith((":", "："))


class Outlines:
    """The positions of an export's lines, each file's worked out when it is first needed."""

    def __init__(self, files: Iterable[File]) -> None:
        self._texts = {file.path: file.text for file in files if file.text}
        self._positions: dict[str, list[Position]] = {}
        self._lines: dict[str, list[str]] = {}

    def position(self, path: str, line: int | None) -> Position:
        if not (line and path in self._texts):
            return Position()
        if path not in self._positions:
            self._positions[path] = outline(self._texts[path])
        return self._positions[path][min(line, len(self._positions[path])) - 1]

    def line(self, memory: Claim) -> str:
        """A memory's first line as it is written, with its bullet."""
        if not (memory.line and memory.path in self._texts):
            return ""
        if memory.path not in self._lines:
            self._lines[memory.path] = self._texts[memory.path].split("\n")
        return "".join(self._lines[memory.path][memory.line - 1 : memory.line])

    def headed(self, memory: Claim) -> HeadedText:
        """A memory with the titles that tell the reader something, unlike a stock file name."""
        path, above = PurePosixPath(memory.path), self.position(memory.path, memory.line).titles
        is_telling = memory.line and len(path.stem) > 1 and not path.stem.isupper()
        name = path.stem.replace("_", " ") if is_telling else ""
        titles = (name, *map(plain, above or (memory.context or "",)))
        # "# Memory" in MEMORY.md only repeats the file's name.
        own = (t for t in titles if t and path.name not in t and t.upper() != path.stem)
        return HeadedText(memory.text, tuple(own), memory.about)
