"""What each line of a file stands under."""

import re
from typing import NamedTuple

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


def outline(text: str) -> list[Position]:
    """A position for each line."""
    front = FRONT_MATTER.match(text)
    named = _NAMING_FIELD.findall(front[0]) if front else []
    headings: dict[int, str] = {}
    parents: list[tuple[int, str]] = []
    label, lead, previous, in_code = "", "", "", False
    found = []
    for line in text.split("\n"):
        words, indent = line.strip(), len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        in_code ^= bool(_FENCE.match(line))
        heading = None if in_code else _HEADING.match(line)
        is_prose = bool(words) and not (in_code or indent or ITEM.match(line) or words[0] in "|`<")
        if heading or _BREAK.fullmatch(line):
            label, lead, is_prose = "", "", False
        elif is_prose and not previous and lead != label:
            label = ""
        if heading:
            headings = {n: title for n, title in headings.items() if n < len(heading[1])}
        parents = [parent for parent in parents if parent[0] < indent or not words]
        titles = (*named, *headings.values(), label, *(parent for _, parent in parents))
        found.append(Position(tuple(filter(None, titles)), lead, in_code))
        if heading:
            headings[len(heading[1])] = heading[2].strip()
        elif words:
            parents.append((indent, ITEM.sub("", words, count=1)))
        if is_prose:
            lead, label = words, words if _is_label(words) else label
        previous = words
    return found


def _is_label(line: str) -> bool:
    is_bold = line.startswith(("**", "__")) and line.endswith(("**", "__"))
    is_title = (
        len(line.split()) <= 3 and line.istitle() and line[-1] not in ".!?" and ":" not in line
    )
    return is_bold or is_title or line.endswith((":", "："))
