"""Puts files back as they were: on request, after an error, or after a crash."""

import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from memlens.errors import MemlensError
from memlens.fixing import database, locks
from memlens.fixing.merging import ConflictError
from memlens.fixing.restoring import restore_store, restored_text
from memlens.fixing.source import SourceFolder, contents, remove_file, remove_partials, replace_file
from memlens.language.sentences import listed
from memlens.store.fix_journal import FixRecord, Journal
from memlens.vendor import locking

# It is sent a byte when all went well. If its input just closes, this process has died.
_GUARD = """import sys
if not sys.stdin.buffer.read(1):
    sys.path.insert(0, sys.argv[1])
    from pathlib import Path
    from memlens.fixing.source import SourceFolder
    from memlens.fixing.undoing import recover
    recover(SourceFolder(Path(sys.argv[2])))
"""


def last_fix(source: SourceFolder) -> FixRecord | None:
    """The fix that an undo would take back. Its `state` says if it was interrupted."""
    return Journal(source.path).latest()


def undo_fix(source: SourceFolder) -> FixRecord:
    """Restore every file of the last fix, or none. An interrupted fix counts as the last."""
    journal = Journal(source.path)
    with explained(), journal.locked():
        if not (record := journal.latest()):
            raise MemlensError(f"There is no fix to undo in {source.path}.")
        if record.state != "rolled back":
            with guarded(source):
                _take_back(source, journal, record)
        journal.discard(record)
    return record


def recover(source: SourceFolder) -> bool:
    """Roll back a fix, or finish an undo, that was cut off. True if there was one."""
    journal = Journal(source.path)
    with explained(), journal.locked():
        record = journal.latest()
        if not record or record.state != "unfinished":
            return False
        _take_back(source, journal, record)
        # Kept, so that an undo meant for this fix does not take back the one before it.
        record.state = "rolled back"
        journal.save(record)
    return True


def roll_back(source: SourceFolder, journal: Journal, record: FixRecord) -> None:
    """Restores a fix's files, once all of them are checked. The caller holds the locks."""
    folder, resumed = journal.folder(record), record.state == "unfinished"
    # Last first, so that a moved entry is back in its place before its new home is removed.
    targets = {source.target(t.path, t.is_new): t for t in reversed(record.targets)}
    stores, texts, changed = [], {}, []
    with ExitStack() as stack:
        for path, target in targets.items():
            try:
                if target.is_store:
                    stores.append(stack.enter_context(locking.transaction(path)))
                    restore_store(target, stores[-1], folder)
                else:
                    now = contents(path, target.is_new)
                    texts[path] = now, restored_text(target, path, now, folder, resumed)
            except ConflictError:
                changed.append(target.path)
        if changed:
            raise MemlensError(
                f"{listed(changed[::-1])} changed after the fix, and restoring would lose that, so "
                f"nothing was restored. The originals are in {folder}. Copy back "
                "what you need, then delete that folder."
            )
        record.state = "unfinished"
        journal.save(record)
        for path, (now, restored) in texts.items():
            remove_partials(path.parent)
            # Not every file has a lock, so look once more.
            if contents(path, targets[path].is_new) != now:
                raise MemlensError(f"{path.name} changed during the undo. Undo again to finish it.")
            if targets[path].is_new and not restored.strip():
                remove_file(path, targets[path].new_folders)
            elif restored != now:
                replace_file(path, restored)
        for connection in stores:
            connection.execute("COMMIT")
    for path, target in targets.items():
        if target.is_store:
            database.restore_bytes(path, folder / target.backup)


def _take_back(source: SourceFolder, journal: Journal, record: FixRecord) -> None:
    files = {source.target(t.path, t.is_new): t.layout for t in record.targets}
    with locks.holding(source, record.locks), locks.pausing(files):
        roll_back(source, journal, record)
    journal.note_undo(record)


@contextmanager
def guarded(source: SourceFolder) -> Iterator[None]:
    """Starts a second process that rolls back if this one is killed between two files."""
    package_parent = __file__.rpartition("memlens")[0]
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _GUARD, package_parent, source.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as guard:
        try:
            yield
        finally:
            with suppress(OSError):
                guard.communicate(b".")


@contextmanager
def explained() -> Iterator[None]:
    """Turns a file's or a store's error into a message for the person."""
    try:
        yield
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise MemlensError(f"A file could not be changed: {error.strerror}{place}.") from error
    except sqlite3.Error as error:
        raise MemlensError(f"The store could not be changed: {error}.") from error
