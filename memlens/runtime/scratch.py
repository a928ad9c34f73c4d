"""Private folders for work in progress. What a killed program leaves, the next one clears away."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from memlens.errors import cannot_save
from memlens.runtime import home


@contextmanager
def scratch_folder() -> Iterator[Path]:
    clear_abandoned()
    folder = home.folder("scratch") / uuid.uuid4().hex
    with ExitStack() as stack:
        try:
            stack.enter_context(_holding(folder))
            folder.mkdir(mode=0o700)
        except OSError as error:
            raise cannot_save(folder.parent, error) from error
        yield folder


def clear_abandoned() -> None:
    """Delete the folders whose lock is free, as it is once their program has died."""
    for lock in home.folder("scratch").glob("*.lock"):
        with suppress(OSError), _holding(lock.with_suffix(""), wait=False):
            pass


@contextmanager
def _holding(folder: Path, wait: bool = True) -> Iterator[None]:
    """Lock a folder, and delete it afterwards."""
    path = folder.with_suffix(".lock")
    lock = FileLock(path, blocking=wait, thread_local=False)
    lock.acquire()
    try:
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        lock.release()
        # Windows deletes no open file. The lock file then leads the next program here.
        if not folder.exists():
            with suppress(OSError):
                path.unlink()
