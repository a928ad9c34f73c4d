"""Auto memory's topic files, which Claude opens only if a line of the index points to them."""

from collections.abc import Collection
from pathlib import PurePosixPath
from urllib.parse import quote

from memlens.language.sentences import shorten
from memlens.reading.decode import as_text
from memlens.reading.export import folder_of
from memlens.records import View
from memlens.vendor.fixing import Fixing, IndexLine, Shelf

from .layout import INDEX, POINTERS, TOPICS
from .notes import parse_note

_LONGEST_SUMMARY = 120
_MOVED = """---
name: Earlier notes
description: Where older entries of this index are kept
type: project
---
"""


def _shelf(view: View, path: str) -> Shelf | None:
    if view.name not in (INDEX.name, POINTERS.name):
        return None
    return Shelf(f"{folder_of(path)}moved_from_index.md", TOPICS, _MOVED)


def _index_line(view: View, path: str, text: str, paths: Collection[str]) -> IndexLine | None:
    if view.name != TOPICS.name:
        return None
    topic, note = PurePosixPath(path), parse_note(text)
    indexes = (folder / "MEMORY.md" for folder in topic.parents)
    index = next((i for i in indexes if str(i) in paths), topic.with_name("MEMORY.md"))
    title = as_text(note.fields.get("name")) or topic.stem
    title = " ".join(title.replace("[", "(").replace("]", ")").split())
    target = topic.relative_to(index.parent).as_posix()
    link = "".join(quote(letter) if letter in " ()#%<>" else letter for letter in target)
    summary = f" — {shorten(note.description.text, _LONGEST_SUMMARY)}" if note.description else ""
    return IndexLine(str(index), INDEX, f"- [{title}]({link}){summary}", link)


FIXING = Fixing(
    generated={POINTERS.name: "Claude writes these from the topic files, and may do so again."},
    shelf=_shelf,
    index_line=_index_line,
)
