"""Writes a plan to its source, all or nothing. No other code writes to a person's files."""

import sqlite3
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from memlens.errors import DamagedFileError, MemlensError
from memlens.fixing import database, locks
from memlens.fixing.encoding import encode_like
from memlens.fixing.journal import Entry, Journal, Target
from memlens.fixing.plan import Edit, Plan
from memlens.fixing.source import Source, replace_file, write_new
from memlens.fixing.undoing import digest, explained, guarded, recover, roll_back
from memlens.memories import inventory
from memlens.reading.decode import decode, storable


def write_fix(plan: Plan) -> Path:
    """Returns the folder of the backups."""
    if plan.obstacles:
        raise MemlensError("\n".join(["Nothing was written.", *plan.obstacles]))
    if not (plan.edits and plan.source):
        raise MemlensError("This fix has no file that memlens can write. Follow its steps.")
    source, journal = plan.source, Journal(plan.source)
    recover(source)
    with explained(), journal.locked(), guarded(source):
        if (last := journal.latest()) and last.state == "rolled back":
            journal.discard(last)
        entry = journal.begin(plan.name, plan.scenario.id, datetime.now(UTC))
        entry.locks = [lock for edit in plan.edits for lock in edit.locks]
        with locks.holding(source, entry.locks):
            try:
                _write(plan, source, journal, entry)
            except BaseException:
                if (saved := journal.latest()) and saved.number == entry.number:
                    roll_back(source, journal, entry)
                journal.discard(entry)
                raise
    return journal.folder(entry)


def is_written(plan: Plan) -> bool:
    """True if this is the fix that an undo would take back."""
    last = Journal(plan.source).latest() if plan.source else None
    return last is not None and (last.plan, last.state) == (plan.name, "written")


def corrected_text(edit: Edit, data: bytes) -> bytes:
    try:
        is_unchanged = storable(decode(data).text) == edit.before
    except DamagedFileError:
        is_unchanged = False
    if not is_unchanged:
        raise _changed(edit)
    return encode_like(data, edit.after, edit.path)


def correct_store(plan: Plan, edit: Edit, connection: sqlite3.Connection) -> None:
    assert edit.store
    held = (m for m in inventory(plan.snapshot).memories if m.path == edit.path)
    imported = {memory.native_id: memory.text for memory in held if memory.status == "current"}
    if {name: storable(text) for name, text in edit.store.texts(connection).items()} != imported:
        raise _changed(edit)
    edit.store.rewrite(connection, edit.copies)


def _write(plan: Plan, source: Source, journal: Journal, entry: Entry) -> None:
    texts: dict[Path, bytes] = {}
    stores = []
    with ExitStack() as stack:
        for path, edit in _by_file(plan, source).items():
            backup = journal.backup(entry, len(entry.targets), edit.path)
            if edit.store:
                before = database.back_up(path, backup)
                stores.append(connection := stack.enter_context(database.transaction(path)))
                if database.digest(connection) != before:
                    raise locks.busy(edit.path)
                correct_store(plan, edit, connection)
                after = database.digest(connection)
            else:
                data = path.read_bytes()
                texts[path] = corrected_text(edit, data)
                write_new(backup, data)
                before, after = digest(data), digest(texts[path])
            entry.targets.append(
                Target(path=edit.path, is_store=bool(edit.store), before=before, after=after)
            )
        journal.save(entry)
        for path, data in texts.items():
            replace_file(path, data)
        for connection in stores:
            connection.execute("COMMIT")
    entry.state = "written"
    journal.save(entry)


def _by_file(plan: Plan, source: Source) -> dict[Path, Edit]:
    """A link inside the folder gives one file two names."""
    edits: dict[Path, Edit] = {}
    for edit in plan.edits:
        first = edits.setdefault(source.target(edit.path), edit)
        if first.after != edit.after:
            raise MemlensError(
                f"{first.path} and {edit.path} are one file, but need different changes. "
                "Nothing was written."
            )
    return edits


def _changed(edit: Edit) -> MemlensError:
    return MemlensError(
        f"{edit.path} has changed since it was imported, so nothing was written. "
        "Import the folder again, and review the new plan."
    )
