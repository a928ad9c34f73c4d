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

from memlens.errors import MemlensError
from memlens.records import stable_id
from memlens.records.packing import storable
from memlens.runtime import home
from memlens.runtime.home import sync_folder
from memlens.store.json_store import JsonStore

FORMAT = 2
WAIT_SECONDS = 30
_FILE = "fix.json"
_UNDOS = "undone.json"


class ChangedFile(BaseModel):
    """A changed file, with digests of it before and after."""

    path: str
    # The name of its backup, in the record's folder.
    backup: str
    is_store: bool
    before: str
    after: str
    # From format 2. The name of the copy of what was written: a store's changed texts, as JSON.
    written: str = ""
    layout: str = ""
    separator: str = ""
    # The fix made the file, and so many of the folders above it. Its backup is empty.
    is_new: bool = False
    new_folders: int = 0


class FixRecord(BaseModel):
    format: int = FORMAT
    number: int
    plan: str
    scenario: str
    time: datetime
    # `unfinished` is a write or an undo under way, and `rolled back` one that was cut off.
    state: Literal["unfinished", "written", "rolled back"] = "unfinished"
    targets: list[ChangedFile] = []
    # The path and kind of each of the vendor's locks.
    locks: list[tuple[str, Literal["held", "present"]]] = []
    # From format 2: the path that was fixed, and digests of the wordings that the fix changed.
    source: str = ""
    wordings: list[str] = []


class Undo(BaseModel):
    time: datetime
    # The digests of the wordings that it put back.
    wordings: list[str]


class Undos(BaseModel):
    items: list[Undo] = []


class Journal:
    """One source's fixes, which are undone newest first."""

    def __init__(self, source: Path) -> None:
        """`source` has every link in it resolved."""
        name = hashlib.sha256(os.fsencode(source)).hexdigest()[:24]
        self._source = source
        self._folder = home.folder("fixes") / name

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            with FileLock(f"{self._folder}.lock", timeout=WAIT_SECONDS):
                yield
        except Timeout as error:
            raise MemlensError("Another fix of this folder is under way. Try again.") from error

    def records(self) -> Iterator[FixRecord]:
        """The fixes' records, newest first."""
        paths = (path for path in self._folder.glob(f"*/{_FILE}") if path.parent.name.isdecimal())
        for path in sorted(paths, key=lambda path: -int(path.parent.name)):
            yield _record_at(path).read()

    def latest(self) -> FixRecord | None:
        return next(self.records(), None)

    def interrupted(self) -> FixRecord | None:
        """The last record, if it is unfinished and no process is at work on it."""
        if (record := self.latest()) and record.state == "unfinished":
            with suppress(Timeout), FileLock(f"{self._folder}.lock", timeout=0):
                # It may have been finished since the first look.
                return record if self.latest() == record else None
        return None

    def undos(self) -> list[Undo]:
        """The fixes that were undone, oldest first."""
        return self._undos().read_or_new().items

    def note_undo(self, record: FixRecord) -> None:
        if record.wordings:
            undo = Undo(time=datetime.now(UTC), wordings=record.wordings)
            self._undos().write(Undos(items=[*self.undos(), undo]))

    def begin(self, plan: str, scenario: str, time: datetime) -> FixRecord:
        """A new record, not yet saved, with an empty folder for its backups."""
        last = self.latest()
        record = FixRecord(
            number=last.number + 1 if last else 1, plan=plan, scenario=scenario, time=time
        )
        record.source = storable(str(self._source))
        self.discard(record)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self.folder(record).mkdir(mode=0o700)
        return record

    def folder(self, record: FixRecord) -> Path:
        return self._folder / str(record.number)

    def save(self, record: FixRecord) -> None:
        folder = self.folder(record)
        _record_at(folder / _FILE).write(record)
        for level in (folder, *folder.parents[:2]):
            sync_folder(level)

    def discard(self, record: FixRecord) -> None:
        # The record goes first, so that none ever lacks its backups.
        (self.folder(record) / _FILE).unlink(missing_ok=True)
        sync_folder(self.folder(record))
        shutil.rmtree(self.folder(record), ignore_errors=True)

    def _undos(self) -> JsonStore[Undos]:
        return JsonStore(self._folder / _UNDOS, Undos, "Delete it.")


def known_sources() -> set[Path]:
    """The paths that have a fix which can be read."""
    return {Path(record.source) for record in _readable_records() if record.source}


def changed_wordings() -> set[str]:
    """The digests of the wordings that memlens itself has changed or removed."""
    written = (record for record in _readable_records() if record.state == "written")
    return {wording for record in written for wording in record.wordings}


def _readable_records() -> list[FixRecord]:
    records = []
    for path in home.folder("fixes").glob(f"*/*/{_FILE}"):
        with suppress(MemlensError):
            records.append(_record_at(path).read())
    return records


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _record_at(path: Path) -> JsonStore[FixRecord]:
    return JsonStore(path, FixRecord, "The backups are beside it.", FORMAT)


def wording_digest(text: str) -> str:
    """A digest that is the same for texts that differ only in case, spacing or a full stop."""
    return stable_id("w", " ".join(text.casefold().split()).rstrip("."))
