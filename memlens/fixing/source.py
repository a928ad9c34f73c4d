"""The folder that a fix may write to, and nothing outside it."""

import os
import shutil
import stat
import sys
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memlens.errors import MemlensError
from memlens.importing.samples import SAMPLES_FOLDER
from memlens.reading.members import is_archive
from memlens.runtime.home import sync_folder
from memlens.store.snapshot import Snapshot

_PARTIAL = ".memlens-partial"


@dataclass(frozen=True, slots=True)
class SourceFolder:
    """A folder, or a single file, with every link in its path resolved."""

    path: Path

    @classmethod
    def at(cls, path: Path) -> "SourceFolder":
        return cls(Path(os.path.realpath(path)))

    @classmethod
    def of(cls, snapshot: Snapshot) -> "SourceFolder":
        """The folder that a snapshot came from. Raises MemlensError if it cannot be written to."""
        sources = snapshot.manifest.sources
        if not sources:
            raise MemlensError("This export was uploaded or pasted, so it has no folder here.")
        if len(sources) > 1:
            raise MemlensError("This export was read from several paths. Import one folder alone.")
        if "://" in sources[0]:
            raise MemlensError("This export was read from a service, which memlens never changes.")
        source = cls.at(Path(sources[0]))
        if not os.access(source.path, os.R_OK):
            raise MemlensError(f"{source.path} is gone, or can no longer be read.")
        if is_sample(snapshot):
            raise MemlensError("This sample is part of memlens. Copy its folder, and fix the copy.")
        if not source.path.is_dir() and is_archive(source.path):
            raise MemlensError("This export is an archive. Import the assistant's own folder.")
        return source

    @property
    def root(self) -> Path:
        return self.path if self.path.is_dir() else self.path.parent

    def inside(self, name: str) -> Path:
        """Where a path of the export really leads, which need not exist."""
        real = Path(os.path.realpath(self.root / name))
        if not real.is_relative_to(self.root):
            raise MemlensError(
                f"{name} is a link that leads outside {self.root}, so memlens will not write it."
            )
        return real

    def target(self, name: str, is_new: bool = False) -> Path:
        """A file that may be changed. It exists, unless the fix is to make it, or made it."""
        real = self.inside(name) if self.path.is_dir() or is_new else self.path
        if any(folder.is_file() for folder in real.parents):
            raise MemlensError(f"{name} is inside an archive.")
        if is_new and not real.exists():
            if not os.access(real.parents[missing_folders(real)], os.W_OK):
                raise MemlensError(f"You have no permission to make {name}.")
            return real
        if not real.is_file():
            raise MemlensError(f"{name} is not a file in {self.root}. Import the folder again.")
        if real.stat().st_nlink > 1:
            raise MemlensError(
                f"{name} has another name elsewhere (a hard link), so memlens will not write it."
            )
        if not (os.access(real, os.R_OK | os.W_OK) and os.access(real.parent, os.W_OK)):
            raise MemlensError(f"You have no permission to change {name}.")
        return real


def is_sample(snapshot: Snapshot) -> bool:
    sources = [SourceFolder.at(Path(source)).path for source in snapshot.manifest.sources]
    return len(sources) == 1 and sources[0].is_relative_to(SAMPLES_FOLDER.resolve())


def missing_folders(path: Path) -> int:
    return sum(not folder.exists() for folder in path.parents)


def make_file(path: Path, data: bytes, like: Path) -> None:
    """Makes a file and its folders, for the same owner and readers as another file."""
    for folder in reversed(path.parents[: missing_folders(path)]):
        folder.mkdir()
        _take_after(like.parent, folder)
    replace_file(path, data, like)


def remove_file(path: Path, folders: int) -> None:
    """Removes a file, and so many of the folders above it, if nothing else has come into them."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        for folder in path.parents[:folders]:
            folder.rmdir()


def replace_file(path: Path, data: bytes, like: Path | None = None) -> None:
    """Replaces a file atomically, and keeps its owner and permissions, or takes another's."""
    partial = path.with_name(f".{uuid.uuid4().hex}{_PARTIAL}")
    try:
        write_new(partial, data)
        _take_after(like or path, partial)
        # The assistant's indexes go by the time to see that a file has changed.
        os.utime(partial)
        partial.replace(path)
        sync_folder(path.parent)
    finally:
        partial.unlink(missing_ok=True)


def _take_after(model: Path, path: Path) -> None:
    old, new = model.stat(), path.stat()
    if sys.platform != "win32" and (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
        os.chown(path, old.st_uid, old.st_gid)
    shutil.copystat(model, path)


def contents(path: Path, is_new: bool) -> bytes:
    """A file's bytes. One that a fix makes has none while it is not there."""
    return b"" if is_new and not path.exists() else path.read_bytes()


def remove_partials(folder: Path) -> None:
    for partial in folder.glob(f".*{_PARTIAL}"):
        partial.unlink()


def write_new(path: Path, data: bytes) -> None:
    private = stat.S_IRUSR | stat.S_IWUSR
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, private)) as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
