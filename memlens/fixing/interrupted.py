"""Notices that files which are being read belong to a half-written fix."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from memlens.errors import MemlensError
from memlens.fixing.journal import Journal, known_sources
from memlens.fixing.source import Source
from memlens.records import ReadWarning
from memlens.shell import command


def interruptions(paths: Iterable[Path]) -> list[ReadWarning]:
    """The fix may have been of this folder, of one around it, or of one inside it."""
    found: dict[Source, ReadWarning] = {}
    for path in (Source.at(path).path for path in paths):
        # Reading an export must not depend on memlens's own folder being usable.
        with suppress(MemlensError):
            inside = [folder for folder in known_sources() if folder.is_relative_to(path)]
            for source in map(Source, (path, *path.parents, *inside)):
                entry = Journal(source).interrupted()
                for target in entry.targets if entry else ():
                    if (file := source.root / target.path).is_relative_to(path):
                        name = file.relative_to(Source(path).root).as_posix()
                        found.setdefault(source, ReadWarning(path=name, message=_message(source)))
    return list(found.values())


def _message(source: Source) -> str:
    return (
        "A fix was interrupted, and may have changed only some of its files. "
        f"Roll it back with: {command('memlens', 'undo', source.path)}"
    )
