"""A read-only view of an export's files, whatever they came in."""

import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from memlens.errors import DamagedFileError
from memlens.reading import archives, limits, members
from memlens.reading.contents import Contents
from memlens.reading.members import Member
from memlens.records.packing import storable
from memlens.runtime.scratch import scratch_folder

Result = TypeVar("Result")


def once(survey: Callable[["Export"], Result]) -> Callable[["Export"], Result]:
    """Keep what a function finds in an export, until the export's files change."""

    @wraps(survey)
    def kept(export: "Export") -> Result:
        if survey not in export.surveys:
            export.surveys[survey] = survey(export)
        result: Result = export.surveys[survey]
        return result

    return kept


class Export(Contents):
    """Files by path. A root is a folder's path with its closing slash, or "" for the top."""

    def __init__(self, scratch: Path, cleanup: ExitStack, meaningful: frozenset[str]) -> None:
        super().__init__()
        # Files that the person named one by one.
        self.loose: set[str] = set()
        # The wrapping folder that was taken off each archive, by the root it went to.
        self.wrappers: dict[str, str] = {}
        # The real path of each file that is shown under another.
        self.renamed: dict[str, str] = {}
        # Streamed files that are not valid UTF-8, with the encoding that each was read in.
        self.not_utf8: dict[str, str] = {}
        self.surveys: dict[object, Any] = {}
        self.allowance = limits.Allowance()
        self.scratch = scratch
        self._cleanup = cleanup
        self._meaningful = meaningful

    @property
    def paths(self) -> list[str]:
        """The files that can be read."""
        return list(_readable(self))

    def find(self, *candidates: str) -> str | None:
        """The first of these paths that can be read, in any letter case."""
        for candidate in candidates:
            path = candidate if candidate in self.members else _folded(self).get(_fold(candidate))
            if path and self.members[path].open:
                return path
        return None

    def under(self, root: str) -> list[str]:
        ordered, root = _in_folded_order(self), _fold(root)
        first, last = (bisect_left(ordered, (edge,)) for edge in (root, f"{root}\U0010ffff"))
        return sorted(path for _, path in ordered[first:last])

    def add(self, root: str, listed: Sequence[Member]) -> None:
        self.surveys.clear()
        for member in listed:
            path = root + member.path
            self.members[f"{len(self.members)}/{path}" if path in self.members else path] = member

    def rename(self, new_paths: Mapping[str, str]) -> None:
        self.surveys.clear()
        self.members = {new_paths.get(path, path): member for path, member in self.members.items()}
        self.loose = {new_paths.get(path, path) for path in self.loose}
        self.renamed |= {new: old for old, new in new_paths.items()}

    def add_archive(self, root: str, path: Path, name: str, is_inner: bool = False) -> None:
        self.allowance.open_archive(name, 0 if is_inner else path.stat().st_size)
        listed = archives.Archive(path, name, self.scratch, self.allowance).listed(self._cleanup)
        for member in listed:
            member.packed = True
        if wrapper := archives.unwrap(listed, self._meaningful):
            self.wrappers[root] = wrapper
        self.add(root, listed)

    @contextmanager
    def inside(self, path: str) -> Iterator["Export"]:
        """An archive's files as an export of their own, to see what they are before adding them."""
        with scratch_folder() as scratch, ExitStack() as cleanup:
            inner = Export(scratch, cleanup, self._meaningful)
            inner.add("", [replace(self.members[path], path=name_of(path))])
            inner.open_inner_archives(inner.paths)
            yield inner

    def open_inner_archives(self, inner: list[str]) -> None:
        """List the files of archives that lie inside the export, each under its archive's path."""
        for path in inner:
            member, before = self.members[path], replace(self.allowance)
            try:
                if not (file := member.on_disk):
                    self.copy(path, file := self.scratch / uuid4().hex)
                self.add_archive(f"{path}/", file, path, is_inner=member.packed)
                member.reason = "An archive; its files are listed under its name."
            except (DamagedFileError, limits.LimitError) as error:
                if isinstance(error, limits.LimitError) and member.packed:
                    raise
                # A large archive that merely lies in a folder must not cost the files beside it.
                self.allowance = replace(before, archives=before.archives + 1)
                member.reason, member.damaged = str(error), True
            member.open = None
            self.surveys.clear()


@contextmanager
def open_paths(paths: Sequence[Path], meaningful: frozenset[str]) -> Iterator[Export]:
    """View folders, archives and files as one export.

    `meaningful` names the folders that are part of a layout, and so are never mere wrappers.
    """
    with scratch_folder() as scratch, ExitStack() as cleanup:
        export = Export(scratch, cleanup, meaningful)
        unique = list({path.absolute(): path for path in paths}.values())
        containers = dict.fromkeys(filter(members.is_container, unique))
        seen: Counter[str] = Counter()
        for path in [*containers, *(path for path in unique if path not in containers)]:
            name = storable(path.resolve().name if path.is_dir() else path.name)
            seen[name] += 1
            twin = f"{seen[name]}/" if seen[name] > 1 else ""
            root = f"{twin}{name}/" if len(containers) > 1 else ""
            if path.is_dir():
                export.add(root, members.of_folder(path, export.allowance))
            elif path in containers:
                export.add_archive(root, path, name)
            else:
                _add_loose(export, path, twin + name)
        yield export


def is_root(place: str) -> bool:
    return not place or place.endswith("/")


def folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def name_of(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def _fold(path: str) -> str:
    """A path to compare by, without case and with each accent joined to its letter."""
    return unicodedata.normalize("NFC", path).lower()


@once
def _readable(export: Export) -> list[str]:
    return sorted(path for path, member in export.members.items() if member.open)


@once
def _in_folded_order(export: Export) -> list[tuple[str, str]]:
    return sorted((_fold(path), path) for path in _readable(export))


@once
def _folded(export: Export) -> dict[str, str]:
    return dict(reversed(_in_folded_order(export)))


def _add_loose(export: Export, path: Path, name: str) -> None:
    if name.endswith("-wal") and name in export.members:
        return
    export.add("", [members.of_file(path, name)])
    export.loose.add(name := next(reversed(export.members)))
    # A live database keeps its newest rows in a file beside it.
    log = Path(f"{path}-wal")
    if log.is_file() and not log.is_symlink() and f"{name}-wal" not in export.members:
        export.add("", [members.of_file(log, f"{name}-wal")])
