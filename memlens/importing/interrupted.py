"""Notices that files which are being read belong to a half-written fix."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from memlens.errors import MemlensError
from memlens.records import ReadWarning
from memlens.runtime.shell import command
from memlens.store.fix_journal import Journal, known_sources


def interruptions(paths: Iterable[Path]) -> list[ReadWarning]:
    """A warning for each half-written fix of these paths, or of a folder around or in them."""
    warnings: dict[Path, ReadWarning] = {}
    for path in (Path(os.path.realpath(path)) for path in paths):
        # Reading an export must not depend on memlens's own folder being usable.
        with suppress(MemlensError):
            inside = [folder for folder in known_sources() if folder.is_relative_to(path)]
            for source in (path, *path.parents, *inside):
                record = Journal(source).interrupted()
                for target in record.targets if record else ():
                    if (file := _folder(source) / target.path).is_relative_to(path):
                        name = file.relative_to(_folder(path)).as_posix()
                        warning = ReadWarning(path=name, message=_message(source))
                        warnings.setdefault(source, warning)
    return list(warnings.values())


def _folder(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def _message(source: Path) -> str:
    return (
        "A fix was interrupted, and may have changed only some of its files. "
        f"Roll it back with: {command('memlens', 'undo', source)}"
    )
