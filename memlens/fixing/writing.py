"""Writes a plan to its source, all or nothing. No other code writes to a person's files."""

import sqlite3
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from memlens.errors import DamagedFileError, MemlensError
from memlens.fixing import database, locks
from memlens.fixing.encoding import encode_like
from memlens.fixing.journal import Entry, Journal, Target
from memlens.fixing.patch import Edit, Patch
from memlens.fixing.plan import Plan
from memlens.fixing.source import Source, replace_file, write_new
from memlens.fixing.undoing import digest, explained, guarded, recover, roll_back
from memlens.masking import hidden_in
from memlens.memories import inventory
from memlens.reading.decode import decode, storable


class ChangedError(MemlensError):
    """The plan is out of date, and a new import would give a new one."""


def write_fix(plan: Patch) -> Path:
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
        entry = journal.begin(plan.name, plan.title, datetime.now(UTC))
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


def is_written(plan: Patch) -> bool:
    """True if this is the fix that an undo would take back."""
    last = Journal(plan.source).latest() if plan.source else None
    return last is not None and (last.plan, last.state) == (plan.name, "written")


def still_stands(plan: Plan) -> bool:
    """True if this fix was written and not undone, whatever has been written since."""
    entries = Journal(plan.source).entries() if plan.source else ()
    return any((entry.plan, entry.state) == (plan.name, "written") for entry in entries)


def is_already_fixed(plan: Plan) -> bool:
    """True if the plan is empty because the last fix, from an earlier import, was this one."""
    last = Journal(plan.source).latest() if plan.source and not plan.copies else None
    return last is not None and (last.scenario, last.state) == (plan.scenario.id, "written")


def corrected_text(edit: Edit, data: bytes) -> bytes:
    try:
        held = hidden_in(edit.before, storable(decode(data).text))
    except DamagedFileError:
        held = None
    if held is None:
        raise _changed(edit.path)
    return encode_like(data, edit.as_written(edit.after, held), edit.path)


def correct_store(plan: Patch, edit: Edit, connection: sqlite3.Connection) -> None:
    assert edit.store
    rows, held = edit.store.texts(connection), []
    own = (m for m in inventory(plan.snapshot).memories if m.path == edit.path)
    for memory in (memory for memory in own if memory.status == "current"):
        hidden = hidden_in(memory.text, storable(rows.pop(memory.native_id or "", "")))
        if hidden is None:
            raise _changed(edit.path)
        held += hidden
    if rows:
        raise _changed(edit.path)
    whole = [replace(copy, text=edit.as_written(copy.text, held)) for copy in edit.copies]
    edit.store.rewrite(connection, whole)


def _write(plan: Patch, source: Source, journal: Journal, entry: Entry) -> None:
    texts: dict[Path, tuple[Target, bytes]] = {}
    stores = []
    with ExitStack() as stack:
        for number, (path, edit) in enumerate(_by_file(plan, source).items(), start=1):
            backup = journal.folder(entry) / f"{number}-{path.name[-50:]}"
            target = partial(Target, path=edit.path, backup=backup.name, is_store=bool(edit.store))
            if edit.store:
                before = database.back_up(path, backup)
                stores.append(connection := stack.enter_context(database.transaction(path)))
                if database.digest(connection) != before:
                    raise locks.busy(edit.path)
                correct_store(plan, edit, connection)
                entry.targets.append(target(before=before, after=database.digest(connection)))
            else:
                old = path.read_bytes()
                new = corrected_text(edit, old)
                write_new(backup, old)
                entry.targets.append(target(before=digest(old), after=digest(new)))
                texts[path] = entry.targets[-1], new
        journal.save(entry)
        for path, (expected, new) in texts.items():
            # Not every file has a lock, so look once more, and leave another's change alone.
            if digest(path.read_bytes()) != expected.before:
                entry.targets.remove(expected)
                raise _changed(expected.path)
            replace_file(path, new)
        for connection in stores:
            connection.execute("COMMIT")
    entry.state = "written"
    journal.save(entry)


def _by_file(plan: Patch, source: Source) -> dict[Path, Edit]:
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


def _changed(path: str) -> ChangedError:
    return ChangedError(
        f"{path} has changed since it was imported, so nothing was written. "
        "Import the folder again, and review the new plan."
    )
