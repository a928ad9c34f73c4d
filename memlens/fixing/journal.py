"""The record of each fix, with its backups. It is on disk before the source is touched."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from memlens import home
from memlens.errors import MemlensError
from memlens.fixing.rules import Lock
from memlens.fixing.source import Source, sync_folder
from memlens.fixing.undone import Undo, Undos
from memlens.reading.decode import storable
from memlens.versioned import document_at

FORMAT = 2
WAIT_SECONDS = 30
_FILE = "fix.json"
_UNDOS = "undone.json"


class Target(BaseModel):
    """A changed file, with digests of it before and after."""

    path: str
    # The name of its backup, in the entry's folder.
    backup: str
    is_store: bool
    before: str
    after: str
    # From format 2. The name of the copy of what was written: a store's changed texts, as JSON.
    written: str = ""
    layout: str = ""
    separator: str = ""


class Entry(BaseModel):
    format: int = FORMAT
    number: int
    plan: str
    scenario: str
    time: datetime
    # `unfinished` is a write or an undo under way, and `rolled back` one that was cut off.
    state: Literal["unfinished", "written", "rolled back"] = "unfinished"
    targets: list[Target] = []
    locks: list[Lock] = []
    # From format 2: the path that was fixed, and digests of the wordings that the fix changed.
    source: str = ""
    wordings: list[str] = []


class Journal:
    """One source's fixes, which are undone newest first."""

    def __init__(self, source: Source) -> None:
        name = hashlib.sha256(os.fsencode(source.path)).hexdigest()[:24]
        self._source = source
        self._folder = home.folder("fixes") / name

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            with FileLock(f"{self._folder}.lock", timeout=WAIT_SECONDS):
                yield
        except Timeout as error:
            raise MemlensError("Another fix of this folder is under way. Try again.") from error

    def entries(self) -> Iterator[Entry]:
        """Newest first."""
        paths = (path for path in self._folder.glob(f"*/{_FILE}") if path.parent.name.isdecimal())
        for path in sorted(paths, key=lambda path: -int(path.parent.name)):
            yield _read(path)

    def latest(self) -> Entry | None:
        return next(self.entries(), None)

    def interrupted(self) -> Entry | None:
        """The last entry, if it is unfinished and no process is at work on it."""
        if (entry := self.latest()) and entry.state == "unfinished":
            with suppress(Timeout), FileLock(f"{self._folder}.lock", timeout=0):
                # It may have been finished since the first look.
                return entry if self.latest() == entry else None
        return None

    def undos(self) -> list[Undo]:
        """Oldest first."""
        if not (path := self._folder / _UNDOS).exists():
            return []
        with document_at(path, Undos().format, "Delete it.") as stored:
            return Undos.model_validate(stored).items

    def note_undo(self, entry: Entry) -> None:
        if entry.wordings:
            undo = Undo(time=datetime.now(UTC), wordings=entry.wordings)
            undos = Undos(items=[*self.undos(), undo])
            home.write_atomically(self._folder / _UNDOS, undos.model_dump_json(indent=2))

    def begin(self, plan: str, scenario: str, time: datetime) -> Entry:
        """An empty folder for the backups. The entry exists only once it is saved."""
        last = self.latest()
        entry = Entry(
            number=last.number + 1 if last else 1, plan=plan, scenario=scenario, time=time
        )
        entry.source = storable(str(self._source.path))
        self.discard(entry)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self.folder(entry).mkdir(mode=0o700)
        return entry

    def folder(self, entry: Entry) -> Path:
        return self._folder / str(entry.number)

    def save(self, entry: Entry) -> None:
        folder = self.folder(entry)
        home.write_atomically(folder / _FILE, entry.model_dump_json(indent=2))
        for level in (folder, *folder.parents[:2]):
            sync_folder(level)

    def discard(self, entry: Entry) -> None:
        # The record goes first, so that none ever lacks its backups.
        (self.folder(entry) / _FILE).unlink(missing_ok=True)
        sync_folder(self.folder(entry))
        shutil.rmtree(self.folder(entry), ignore_errors=True)


def known_sources() -> set[Path]:
    """The paths that have a fix which can be read."""
    found = set()
    for path in home.folder("fixes").glob(f"*/*/{_FILE}"):
        with suppress(MemlensError):
            found.add(_read(path).source)
    return set(map(Path, found - {""}))


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _read(path: Path) -> Entry:
    with document_at(path, FORMAT, "The backups are beside it.") as stored:
        return Entry.model_validate(stored)
