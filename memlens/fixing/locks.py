"""Takes a vendor's locks the way that the vendor's own software does."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from memlens.fixing.source import SourceFolder
from memlens.loaders import fixing_of
from memlens.vendor.locking import attempts, present


@contextmanager
def holding(source: SourceFolder, locks: Iterable[tuple[str, str]]) -> Iterator[None]:
    with ExitStack() as held:
        for path, kind in sorted({(source.inside(name), kind) for name, kind in locks}):
            # A vendor that has never made the lock's folder has never run that part of itself.
            if path.parent.is_dir():
                held.enter_context(_held(path) if kind == "held" else present(path))
        yield


@contextmanager
def pausing(files: Mapping[Path, str]) -> Iterator[None]:
    """Keeps each vendor's software from writing these files. `files` gives the layout of each."""
    with ExitStack() as held:
        for layout in sorted(set(files.values())):
            own = [path for path in files if files[path] == layout]
            held.enter_context(fixing_of(layout).pausing(own))
        yield


@contextmanager
def _held(path: Path) -> Iterator[None]:
    existed = path.exists()
    with path.open("ab") as stream:
        for _ in attempts(path):
            if _take(stream.fileno()):
                break
        try:
            yield
        finally:
            if not existed:
                with suppress(OSError):
                    path.unlink()


def _take(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            os.lseek(descriptor, 0, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
