"""Shows loaders each file under its usual name, whatever a browser or another system made of it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields

from memlens.loaders import loaders
from memlens.reading.export import Export
from memlens.records import Records

# What a browser adds to a second download, and Notepad to any name.
_ADDED = re.compile(r" ?\(\d{1,3}\)(?=\.|\Z)|(?<=\.md)\.txt\Z", re.IGNORECASE)
_ENDING = re.compile(r"\.(?:mdc?|txt|jsonl?|ya?ml|html|db|sqlite)(?:-wal)?\Z", re.IGNORECASE)


def respell(export: Export) -> None:
    """Show each file under its usual name, unless that is taken or could be another's too."""
    known: dict[str, set[str]] = {}
    for name in (name for loader in loaders() for name in loader.names):
        known.setdefault(name.lower(), set()).add(name)
    usual = {path: _usual(path, known) for path in export.paths}
    uses = Counter(usual.values())
    changed = {
        old: new for old, new in usual.items() if uses[new] == 1 and new not in export.members
    }
    if changed:
        export.rename(changed)


def strays(export: Export) -> Iterator[tuple[str, str]]:
    """Each second download that an assistant does not load, with the missing file's name."""
    known = {name for loader in loaders() for name in loader.names}
    for path in export.paths:
        folder, _, name = path.rpartition("/")
        bare = _ADDED.sub("", name)
        if folder and bare != name and bare in known and not export.find(f"{folder}/{bare}"):
            yield path, bare


def restore_paths(records: Records, export: Export) -> None:
    """Put the real paths back in the records, since people open the files and fixes write them."""
    if not (real := export.renamed):
        return
    for table in fields(records):
        for row in getattr(records, table.name):
            if getattr(row, "path", None) in real:
                row.path = real[row.path]
    for citation in records.citations:
        if citation.kind == "file":
            citation.target = real.get(citation.target, citation.target)


def _usual(path: str, known: dict[str, set[str]]) -> str:
    def spelled(name: str) -> str:
        """A name that two vendors spell differently stays as it is."""
        spellings = known.get(name.lower(), set())
        return min(spellings) if len(spellings) == 1 else name

    *folders, name = path.split("/")
    # Inside an assistant's own folders, "USER (1).md" is a stray copy that it does not load.
    if not folders and (bare := _ADDED.sub("", name)).lower() in known:
        name = bare
    name = _ENDING.sub(lambda ending: ending[0].lower(), name)
    return "/".join(map(spelled, [*folders, name]))
