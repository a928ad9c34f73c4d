"""The record of each fix, with its backups. It is on disk before the source is touched."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel

from memlens import home
from memlens.errors import MemlensError
from memlens.fixing.rules import Lock
from memlens.fixing.source import Source, sync_folder
from memlens.versioned import document_at

FORMAT = 1
WAIT_SECONDS = 30
_FILE = "fix.json"


class Target(BaseModel):
    """A changed file, with digests of it before and after."""

    path: str
    # The name of its backup, in the entry's folder.
    backup: str
    is_store: bool
    before: str
    after: str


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


class Journal:
    """One source's fixes, which are undone newest first."""

    def __init__(self, source: Source) -> None:
        name = hashlib.sha256(os.fsencode(source.path)).hexdigest()[:24]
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
            with document_at(path, FORMAT, "The backups are beside it.") as stored:
                entry = Entry.model_validate(stored)
            yield entry

    def latest(self) -> Entry | None:
        return next(self.entries(), None)

    def begin(self, plan: str, scenario: str, time: datetime) -> Entry:
        """An empty folder for the backups. The entry exists only once it is saved."""
        last = self.latest()
        entry = Entry(
            number=last.number + 1 if last else 1, plan=plan, scenario=scenario, time=time
        )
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
