"""Puts files back as they were: on request, after an error, or after a crash."""

import hashlib
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import memlens
from memlens.errors import MemlensError
from memlens.fixing import database, locks
from memlens.fixing.journal import Entry, Journal
from memlens.fixing.source import Source, remove_partials, replace_file
from memlens.language.sentences import listed

# It is sent a byte when all went well. If its input just closes, this process has died.
_GUARD = """import sys
if not sys.stdin.buffer.read(1):
    sys.path.insert(0, sys.argv[1])
    from pathlib import Path
    from memlens.fixing.source import Source
    from memlens.fixing.undoing import recover
    recover(Source(Path(sys.argv[2])))
"""


def undo_fix(source: Source) -> Entry:
    """Restore every file of the last fix, or none. An interrupted fix counts as the last."""
    journal = Journal(source)
    with explained(), journal.locked():
        if not (entry := journal.latest()):
            raise MemlensError(f"There is no fix to undo in {source.path}.")
        if entry.state != "rolled back":
            with guarded(source), locks.holding(source, entry.locks):
                roll_back(source, journal, entry)
        journal.discard(entry)
    return entry


def recover(source: Source) -> bool:
    """Roll back a fix, or finish an undo, that was cut off. True if there was one."""
    journal = Journal(source)
    with explained(), journal.locked():
        entry = journal.latest()
        if not entry or entry.state != "unfinished":
            return False
        with locks.holding(source, entry.locks):
            roll_back(source, journal, entry)
        # Kept, so that an undo meant for this fix does not take back the one before it.
        entry.state = "rolled back"
        journal.save(entry)
    return True


def roll_back(source: Source, journal: Journal, entry: Entry) -> None:
    """The caller holds the locks. Every file is checked before any is changed."""
    paths = [source.target(target.path) for target in entry.targets]
    backups = [journal.folder(entry) / target.backup for target in entry.targets]
    files = list(zip(entry.targets, paths, backups, strict=True))
    with ExitStack() as stack:
        stores = {
            p: stack.enter_context(database.transaction(p)) for t, p, _ in files if t.is_store
        }
        now = {
            path: database.digest(stores[path]) if path in stores else digest(path.read_bytes())
            for path in paths
        }
        if changed := [t.path for t, path, _ in files if now[path] not in (t.before, t.after)]:
            raise MemlensError(
                f"{listed(changed)} changed after the fix, and restoring would lose that, so "
                f"nothing was restored. The originals are in {journal.folder(entry)}. Copy back "
                "what you need, then delete that folder."
            )
        for target, path, backup in files:
            if path in stores:
                database.restore_rows(stores[path], backup)
            kept = database.digest(stores[path]) if path in stores else digest(backup.read_bytes())
            if kept != target.before:
                raise MemlensError(f"The backup {backup} is damaged, so nothing was restored.")
        entry.state = "unfinished"
        journal.save(entry)
        for target, path, backup in files:
            remove_partials(path.parent)
            if path in stores:
                stores[path].execute("COMMIT")
            elif now[path] != target.before:
                replace_file(path, backup.read_bytes())
    for target, path, backup in files:
        if target.is_store:
            database.restore_bytes(path, backup)


@contextmanager
def guarded(source: Source) -> Iterator[None]:
    """Several files cannot change at once, so a second process rolls back if this one is killed."""
    package_parent = memlens.__file__.rpartition("memlens")[0]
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
    try:
        yield
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise MemlensError(f"A file could not be changed: {error.strerror}{place}.") from error
    except sqlite3.Error as error:
        raise MemlensError(f"The store could not be changed: {error}.") from error


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
