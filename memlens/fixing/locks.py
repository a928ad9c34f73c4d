"""Takes a vendor's locks the way that the vendor's own software does."""

import os
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from memlens.errors import MemlensError
from memlens.fixing.rules import Lock, rules_for
from memlens.fixing.source import Source

WAIT_SECONDS = 5.0


@contextmanager
def holding(source: Source, locks: Iterable[Lock]) -> Iterator[None]:
    with ExitStack() as held:
        for path, kind in sorted({(source.inside(lock.path), lock.kind) for lock in locks}):
            # A vendor that has never made the lock's folder has never run that part of itself.
            if path.parent.is_dir():
                held.enter_context(_held(path) if kind == "held" else present(path))
        yield


@contextmanager
def pausing(files: Mapping[Path, str]) -> Iterator[None]:
    """`files` gives the layout of each."""
    with ExitStack() as held:
        for layout in sorted(set(files.values())):
            own = [path for path in files if files[path] == layout]
            held.enter_context(rules_for(layout).pausing(own))
        yield


def busy(name: str) -> MemlensError:
    return MemlensError(
        f"The assistant is using {name}, so nothing was changed. Let it finish, and try again."
    )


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


@contextmanager
def present(path: Path) -> Iterator[None]:
    for _ in attempts(path):
        with suppress(FileExistsError), path.open("x") as stream:
            stream.write(f"{os.getpid()}:{time.time_ns() // 10**6}\n")
            break
        with suppress(OSError, ValueError):
            if has_ended(path.read_text()):
                path.unlink()
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def has_ended(owner: str) -> bool:
    """True if the process whose id stands before the colon has ended, as after a crash."""
    # On Windows, signal 0 is not a question.
    if sys.platform != "win32":
        try:
            os.kill(int(owner.partition(":")[0]), 0)
        except (OSError, ValueError, OverflowError) as error:
            return isinstance(error, ProcessLookupError)
    return False


def attempts(path: Path) -> Iterator[None]:
    deadline = time.monotonic() + WAIT_SECONDS
    yield
    while time.monotonic() < deadline:
        time.sleep(0.05)
        yield
    raise busy(path.name)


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
