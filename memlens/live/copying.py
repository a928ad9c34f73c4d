"""Copies an export's files into scratch. Credentials and outside links are never among them."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath

from memlens.errors import MemlensError
from memlens.language.sentences import listed
from memlens.masking import masked
from memlens.reading.export import Export

# A mask could break a database or a settings file, but in these it is only text.
_NOTES = (".md", ".txt")


def copy_files(export: Export, root: str, folder: Path, wanted: Callable[[str], bool]) -> None:
    """`wanted` is given each path below the root. Secrets in notes are masked."""
    for path in export.under(root):
        if wanted(inner := path[len(root) :]):
            target = folder.joinpath(*PurePosixPath(inner).parts)
            if not target.resolve().is_relative_to(folder.resolve()):
                raise MemlensError(f"“{path}” would lie outside the copy, so it cannot be run.")
            target.parent.mkdir(parents=True, exist_ok=True)
            export.copy(path, target)
            if target.suffix.lower() in _NOTES:
                _mask_file(target)


def _mask_file(path: Path) -> None:
    text = path.read_bytes().decode("utf-8", "surrogateescape")
    path.write_bytes(masked(text).encode("utf-8", "surrogateescape"))


def fingerprint(export: Export) -> str:
    """A hash of every file that can be read, and of the names of the rest."""
    digest = hashlib.sha256()
    for path, member in sorted(export.members.items()):
        digest.update(path.encode("utf-8", "replace") + b"\0")
        if member.open:
            with export.stream(path) as stream:
                while chunk := stream.read(1 << 20):
                    digest.update(chunk)
    return digest.hexdigest()


def choose(owners: Mapping[str, str], owner: str | None, what: str) -> str:
    """The place of the one owner, or of the one that the scenario names."""
    if not owners:
        raise MemlensError(f"This export holds no {what}.")
    if owner and owner in owners:
        return owners[owner]
    if len(owners) > 1:
        known = listed([f"“{name}”" for name in owners])
        raise MemlensError(f"Choose one {what} with owner in the scenario. There are {known}.")
    return next(iter(owners.values()))
