"""A read-only view of an export's files, whatever they came in."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import IO, Any, TypeVar
from uuid import uuid4

from memlens.errors import DamagedFileError, MemlensError
from memlens.reading import archives, limits, members
from memlens.reading.decode import Decoded, decode, parse_json, storable
from memlens.reading.members import Member
from memlens.scratch import scratch_folder

Found = TypeVar("Found")

# Every loader looks at the start of many files, so each is read once, while there is room.
_USUAL_PEEK, _ROOM_FOR_STARTS = 65_536, 32 * limits.MB
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')


def once(survey: Callable[["Export"], Found]) -> Callable[["Export"], Found]:
    """Keep what a function finds in an export, until the export's files change."""

    @wraps(survey)
    def kept(export: "Export") -> Found:
        if survey not in export.surveys:
            export.surveys[survey] = survey(export)
        found: Found = export.surveys[survey]
        return found

    return kept


class Export:
    """Files by path. A root is a folder's path with its closing slash, or "" for the top."""

    def __init__(self, scratch: Path, cleanup: ExitStack, meaningful: frozenset[str]) -> None:
        self.members: dict[str, Member] = {}
        # Files that the person named one by one.
        self.loose: set[str] = set()
        # The wrapping folder that was taken off each archive, by the root it went to.
        self.wrappers: dict[str, str] = {}
        # The real path of each file that is shown under another.
        self.renamed: dict[str, str] = {}
        # Streamed files in which some characters rest on a guess.
        self.not_utf8: set[str] = set()
        self.surveys: dict[object, Any] = {}
        self.allowance = limits.Allowance()
        self.scratch = scratch
        self._cleanup = cleanup
        self._meaningful = meaningful
        self._starts: dict[tuple[str, int], Decoded] = {}
        self._room = _ROOM_FOR_STARTS
        self._documents: dict[str, Any] = {}
        self._is_json: dict[str, bool] = {}
        self._json_problems: dict[str, str] = {}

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

    @contextmanager
    def stream(self, path: str) -> Iterator[IO[bytes]]:
        opener = self.members[path].open
        if opener is None:
            raise DamagedFileError(self.members[path].reason or "Cannot be opened.")
        try:
            with opener() as stream:
                yield stream
        except archives.READ_ERRORS as error:
            cause = error.strerror if isinstance(error, OSError) and error.strerror else error
            raise DamagedFileError(f"Cannot be read: {cause}.") from error

    def decoded(self, path: str) -> Decoded:
        size = self.members[path].size
        if size > limits.LARGEST_TEXT:
            limit = limits.LARGEST_TEXT // limits.MB
            raise DamagedFileError(f"Over the {limit} MB limit for one note or saved reply.")
        if size < _USUAL_PEEK:
            return self._start(path, _USUAL_PEEK)
        with self.stream(path) as stream:
            decoded = decode(stream.read(limits.LARGEST_TEXT))
        if size > limits.LONGEST_LINE and not self.is_json(path):
            _check_lines(decoded.text)
        return decoded

    def peek(self, path: str, size: int = _USUAL_PEEK) -> str:
        """The start of a file, for recognising it. Empty if it is not text."""
        is_small = self.members[path].size < _USUAL_PEEK
        try:
            return self._start(path, _USUAL_PEEK if is_small else size).text[:size]
        except DamagedFileError:
            return ""

    def _start(self, path: str, size: int) -> Decoded:
        if not (decoded := self._starts.get((path, size))):
            with self.stream(path) as stream:
                data = stream.read(size)
            decoded = decode(data, is_whole=len(data) < size)
            if len(data) <= self._room:
                self._starts[path, size], self._room = decoded, self._room - len(data)
        return decoded

    def is_json(self, path: str) -> bool:
        """By its ending; or by its start, if a browser or an editor gave it a neutral one."""
        if path not in self._is_json:
            stem, _, ending = name_of(path).lower().rpartition(".")
            neutral = not stem or ending in ("txt", "text")
            starts_so = neutral and _JSON_START.match(self.peek(path, 512))
            self._is_json[path] = bool(starts_so) if neutral else ending == "json"
        return self._is_json[path]

    def json(self, path: str) -> Any:
        """A JSON file's value, for recognising it and then reading it.

        None if it is another kind of file, damaged, or too large to hold: stream those.
        """
        if path not in self._documents and self.is_json(path):
            try:
                self._documents[path] = parse_json(self.decoded(path).text)
            except DamagedFileError as error:
                self._documents[path] = None
                line = f" See line {error.line}." if error.line else ""
                self._json_problems[path] = f"{error}{line}"
        return self._documents.get(path)

    def json_problem(self, path: str) -> str | None:
        """Why `json` could not read a file, if it was asked to."""
        return self._json_problems.get(path)

    def copy(self, path: str, target: Path) -> None:
        archives.save(self._chunks(path), target)

    def _chunks(self, path: str) -> Iterator[bytes]:
        with self.stream(path) as stream:
            yield from iter(lambda: stream.read(limits.MB), b"")

    def add(self, root: str, found: Sequence[Member]) -> None:
        self.surveys.clear()
        for member in found:
            path = root + member.path
            self.members[f"{len(self.members)}/{path}" if path in self.members else path] = member

    def rename(self, new_paths: Mapping[str, str]) -> None:
        self.surveys.clear()
        self.members = {new_paths.get(path, path): one for path, one in self.members.items()}
        self.loose = {new_paths.get(path, path) for path in self.loose}
        self.renamed |= {new: old for old, new in new_paths.items()}

    def add_archive(self, root: str, path: Path, name: str, is_inner: bool = False) -> None:
        self.allowance.open_archive(name, 0 if is_inner else path.stat().st_size)
        found = archives.Archive(path, name, self.scratch, self.allowance).listed(self._cleanup)
        for member in found:
            member.packed = True
        if wrapper := archives.unwrap(found, self._meaningful):
            self.wrappers[root] = wrapper
        self.add(root, found)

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
        containers = dict.fromkeys(filter(_is_container, unique))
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


def folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def name_of(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def _fold(path: str) -> str:
    """macOS stores an accent apart from its letter, and neither it nor Windows minds case."""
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


def _check_lines(text: str) -> None:
    for number, line in enumerate(text.split("\n"), start=1):
        if len(line) > limits.LONGEST_LINE:
            limit = f"{limits.LONGEST_LINE:,} characters"
            raise DamagedFileError(f"One of its lines is over the limit of {limit}.", number)


def _add_loose(export: Export, path: Path, name: str) -> None:
    if name.endswith("-wal") and name in export.members:
        return
    export.add("", [members.of_file(path, name)])
    export.loose.add(name := next(reversed(export.members)))
    # A live database keeps its newest rows in a file beside it.
    log = Path(f"{path}-wal")
    if log.is_file() and not log.is_symlink() and f"{name}-wal" not in export.members:
        export.add("", [members.of_file(log, f"{name}-wal")])


def _is_container(path: Path) -> bool:
    try:
        return path.is_dir() or (path.stat().st_size > 0 and members.is_archive(path))
    except FileNotFoundError:
        raise MemlensError(f"There is no file or folder at {path}.") from None
    except (OSError, ValueError) as error:
        raise MemlensError(f"Cannot open {path}: {getattr(error, 'strerror', error)}.") from error
