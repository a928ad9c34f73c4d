"""Where moved entries go, and the index lines by which a vendor finds a file."""

import os
from dataclasses import replace
from itertools import count
from pathlib import PurePosixPath

from memlens.errors import MemlensError
from memlens.fixing.plan import why_distrusted
from memlens.fixing.source import SourceFolder
from memlens.fixing.tidying.entries import Entries
from memlens.loaders import fixing_of
from memlens.reading.export import name_of
from memlens.records import MAY_REACH, Claim
from memlens.vendor.fixing import IndexLine, Shelf

# No assistant, and no loader, takes a file with this ending for memory.
ARCHIVE = ".archive"


def shelf_for(entries: Entries, memory: Claim) -> Shelf:
    """The vendor's own place, or an archive. A file that cannot be added to is passed over."""
    fixing = fixing_of(memory.layout)
    archive = replace(memory.view, title="Archive", reach="stored", budget=None)
    shelf = fixing.shelf(memory.view, memory.path) or Shelf(memory.path + ARCHIVE, archive)
    first = PurePosixPath(shelf.path)

    def can_take(path: str) -> bool:
        if path not in entries.files:
            return not _is_on_disk(entries, path)
        is_read = entries.files[path] is not None
        return is_read and not why_distrusted(entries.snapshot, fixing, path)

    paths = (str(first.with_stem(f"{first.stem}-{n}") if n > 1 else first) for n in count(1))
    return shelf._replace(path=next(filter(can_take, paths)))


def home_of(entries: Entries, lost: Claim) -> Claim | None:
    """A memory beside which one that was never saved, or never loads, can be added."""
    if lost.view.reach in MAY_REACH and (
        entries.is_editable(lost) or not fixing_of(lost.layout).edits(lost.view)
    ):
        return lost
    own = (m for m in entries.texts.held.exposed if m.is_in_force and m.layout == lost.layout)
    learned = (m for m in own if m.view.role == "memory" and not m.view.authored)
    return next((memory for memory in learned if memory.owner == lost.owner), None)


def in_words(shelf: Shelf) -> str:
    if shelf.view.reach == "stored":
        return (
            f"{shelf.path}. This assistant has no place that it searches, so that is an archive "
            "for you, which no session gets."
        )
    return f"{shelf.path}, where the assistant can still retrieve it."


def shelved(shelf: Shelf, text: str | None, excerpt: str, origin: str) -> str:
    """A shelf's text with an excerpt added, under a title that keeps it apart from earlier ones."""
    remark, (first, _, rest) = f"out of {name_of(origin)}", excerpt.partition("\n")
    if first.startswith("# "):
        batch = f"{first} (moved {remark})\n{rest}"
    else:
        batch = f"# Moved {remark}\n\n{excerpt}"
    earlier = (shelf.opening if text is None else text).rstrip("\n")
    return f"{earlier}\n\n{batch}\n" if earlier else f"{batch}\n"


def missing_index_line(
    entries: Entries, memory: Claim, text: str | None = None
) -> IndexLine | None:
    """The line that the index lacks for a memory's file. `text` is the file's, if it is new."""
    text = text or entries.files.get(memory.path) or ""
    line = fixing_of(memory.layout).index_line(memory.view, memory.path, text, entries.files)
    # An index that was not read cannot be added to.
    if not line or (index := entries.files.get(line.path, "")) is None:
        return None
    return None if f"({line.target})" in index else line


def _is_on_disk(entries: Entries, path: str) -> bool:
    try:
        return os.path.lexists(SourceFolder.of(entries.snapshot).root / path)
    except MemlensError:
        return False
