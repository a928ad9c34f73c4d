"""Writes a plan to its source, all or nothing. No other code writes to a person's files."""

import json
import sqlite3
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from memlens.errors import DamagedFileError, MemlensError
from memlens.fixing import database, locks
from memlens.fixing.encoding import encode_like
from memlens.fixing.patch import FileEdit, Patch
from memlens.fixing.plan import Plan
from memlens.fixing.source import (
    SourceFolder,
    contents,
    make_file,
    missing_folders,
    replace_file,
    write_new,
)
from memlens.fixing.undoing import explained, guarded, recover, roll_back
from memlens.loaders import fixing_of
from memlens.reading.decode import decode
from memlens.reading.masking import hidden_in
from memlens.records.packing import storable
from memlens.store.fix_journal import ChangedFile, FixRecord, Journal, digest, wording_digest
from memlens.store.inventory import inventory
from memlens.vendor import locking


class ChangedError(MemlensError):
    """The plan is out of date, and a new import would give a new one."""


def write_fix(plan: Patch) -> Path:
    """Writes every edit or none, and returns the folder of the backups."""
    if plan.obstacles:
        raise MemlensError("\n".join(["Nothing was written.", *plan.obstacles]))
    if not (plan.edits and plan.source):
        raise MemlensError("This fix has no file that memlens can write. Follow its steps.")
    source, journal = plan.source, Journal(plan.source.path)
    recover(source)
    with explained(), journal.locked(), guarded(source):
        if (last := journal.latest()) and last.state == "rolled back":
            journal.discard(last)
        record = journal.begin(plan.name, plan.title, datetime.now(UTC))
        record.locks = [lock for edit in plan.edits for lock in edit.locks]
        old = (copy.memory for edit in plan.edits for copy in edit.copies if not copy.is_new)
        held = inventory(plan.snapshot).by_id
        record.wordings = sorted({wording_digest(held.get(m.id, m).text) for m in old})
        files = {path: _layout(plan, edit) for path, edit in _by_file(plan, source).items()}
        with locks.holding(source, record.locks), locks.pausing(files):
            try:
                _write(plan, source, journal, record)
            except BaseException:
                if (saved := journal.latest()) and saved.number == record.number:
                    roll_back(source, journal, record)
                journal.discard(record)
                raise
    return journal.folder(record)


def is_written(plan: Patch) -> bool:
    """True if this is the fix that an undo would take back."""
    last = Journal(plan.source.path).latest() if plan.source else None
    return last is not None and (last.plan, last.state) == (plan.name, "written")


def still_stands(plan: Plan) -> bool:
    """True if this fix was written and not undone, whatever has been written since."""
    records = Journal(plan.source.path).records() if plan.source else ()
    return any((record.plan, record.state) == (plan.name, "written") for record in records)


def corrected_text(edit: FileEdit, data: bytes) -> bytes:
    if edit.is_new:
        return edit.as_written(edit.after, []).replace("\n", edit.line_end).encode()
    try:
        held = hidden_in(edit.before, storable(decode(data).text))
    except DamagedFileError:
        held = None
    if held is None:
        raise _out_of_date(edit.path)
    return encode_like(data, edit.as_written(edit.after, held), edit.path)


def correct_store(plan: Patch, edit: FileEdit, connection: sqlite3.Connection) -> None:
    assert edit.store
    rows, held = edit.store.texts(connection), []
    own = (m for m in inventory(plan.snapshot).memories if m.path == edit.path)
    for memory in (memory for memory in own if memory.status == "current"):
        hidden = hidden_in(memory.text, storable(rows.pop(memory.native_id or "", "")))
        if hidden is None:
            raise _out_of_date(edit.path)
        held += hidden
    if rows:
        raise _out_of_date(edit.path)
    whole = [replace(copy, text=edit.as_written(copy.text, held)) for copy in edit.copies]
    edit.store.rewrite(connection, whole)


def _write(plan: Patch, source: SourceFolder, journal: Journal, record: FixRecord) -> None:
    texts: dict[Path, tuple[ChangedFile, bytes, str | None]] = {}
    stores = []
    with ExitStack() as stack:
        for number, (path, edit) in enumerate(_by_file(plan, source).items(), start=1):
            target = _changed_file(plan, edit, f"{number}-{path.name[-50:]}")
            backup, written = (journal.folder(record) / n for n in (target.backup, target.written))
            if edit.store:
                target.before = database.back_up(path, backup)
                stores.append(connection := stack.enter_context(locking.transaction(path)))
                if database.digest(connection) != target.before:
                    raise locking.busy(edit.path)
                was = edit.store.texts(connection)
                correct_store(plan, edit, connection)
                target.after, has = database.digest(connection), edit.store.texts(connection)
                changes = {n: has.get(n) for n in was | has if was.get(n) != has.get(n)}
                write_new(written, json.dumps(changes).encode())
            else:
                if edit.is_new and path.exists():
                    raise _out_of_date(edit.path)
                old, target.new_folders = contents(path, edit.is_new), missing_folders(path)
                new = corrected_text(edit, old)
                # The plan may be older than the vendor's record, and a guide's plan does not ask.
                if not edit.is_new and (reason := fixing_of(target.layout).distrusts(path)):
                    raise MemlensError(f"Nothing was written. {reason} Ask the assistant instead.")
                write_new(backup, old)
                write_new(written, new)
                target.before, target.after = digest(old), digest(new)
                texts[path] = target, new, edit.made_like
            record.targets.append(target)
        journal.save(record)
        for path, (expected, new, like) in texts.items():
            # Not every file has a lock, so look once more, and leave another's change alone.
            if digest(contents(path, expected.is_new)) != expected.before:
                record.targets.remove(expected)
                raise _out_of_date(expected.path)
            if like:
                make_file(path, new, source.target(like))
            else:
                replace_file(path, new)
        for connection in stores:
            connection.execute("COMMIT")
    record.state = "written"
    journal.save(record)


def _changed_file(plan: Patch, edit: FileEdit, backup: str) -> ChangedFile:
    """The journal's record of an edit, still without its digests."""
    layout = _layout(plan, edit)
    view = next((m.view for m in inventory(plan.snapshot).memories if m.path == edit.path), None)
    syntax = fixing_of(layout).syntax
    return ChangedFile(
        path=edit.path,
        backup=backup,
        written=f"{backup}.written",
        is_store=bool(edit.store),
        is_new=edit.is_new,
        layout=layout,
        separator=syntax(view).separator if syntax and view else "",
        before="",
        after="",
    )


def _layout(plan: Patch, edit: FileEdit) -> str:
    if edit.copies:
        return edit.copies[0].memory.view.layout
    [file] = plan.snapshot.rows("SELECT layout FROM files WHERE path = ?", [edit.path])
    return file["layout"] or ""


def _by_file(plan: Patch, source: SourceFolder) -> dict[Path, FileEdit]:
    """The edits by their real files, since a link inside the folder gives one file two names."""
    edits: dict[Path, FileEdit] = {}
    for edit in plan.edits:
        first = edits.setdefault(source.target(edit.path, edit.is_new), edit)
        if first.after != edit.after:
            raise MemlensError(
                f"{first.path} and {edit.path} are one file, but need different changes. "
                "Nothing was written."
            )
    return edits


def _out_of_date(path: str) -> ChangedError:
    return ChangedError(
        f"{path} has changed since it was imported, so nothing was written. "
        "Import the folder again, and review the new plan."
    )
