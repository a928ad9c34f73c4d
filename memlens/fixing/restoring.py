"""Works out what one file of a fix goes back to, keeping what else has changed since."""

import json
import sqlite3
from difflib import ndiff
from pathlib import Path

from memlens.errors import DamagedFileError, MemlensError
from memlens.fixing import database
from memlens.fixing.encoding import saved_text
from memlens.fixing.merging import ConflictError, without_fix
from memlens.loaders import fixing_of
from memlens.reading.decode import decode
from memlens.reading.masking import masked
from memlens.store.fix_journal import ChangedFile, digest


def restored_text(
    target: ChangedFile, path: Path, now: bytes, folder: Path, resumed: bool
) -> bytes:
    """The bytes that a text file goes back to. `folder` holds the backups."""
    if digest(now) == target.before:
        return now
    before = _backup(folder / target.backup, target.before)
    if not target.written:
        # Format 1 kept too little to tell the fix's change from a later one.
        if digest(now) != target.after:
            raise ConflictError
        return before
    after = _backup(folder / target.written, target.after)
    restored = before if now == after else _merged(target, before, after, now, resumed)
    if restored != now and (reason := fixing_of(target.layout).distrusts(path)):
        old, new = (masked(decode(data).text).split("\n") for data in (now, restored))
        lines = "\n".join(line for line in ndiff(old, new) if line[0] in "-+")
        raise MemlensError(
            f"{reason} Nothing was restored. In a chat of your own, ask the assistant to make "
            f"this change to {path.name} with its edit tool, then undo again:\n{lines}"
        )
    return restored


def restore_store(target: ChangedFile, connection: sqlite3.Connection, folder: Path) -> None:
    """Puts a store's rows back, without committing."""
    backup, now = folder / target.backup, database.digest(connection)
    with database.opened(backup) as earlier:
        if database.digest(earlier) != target.before:
            raise _damaged(backup)
        if now in (target.before, target.after):
            database.restore_rows(connection, earlier)
            return
        if not (target.written and (store := fixing_of(target.layout).store)):
            raise ConflictError
        try:
            wrote: dict[str, str | None] = json.loads((folder / target.written).read_bytes())
        except ValueError as error:
            raise _damaged(folder / target.written) from error
        was, has = store.texts(earlier), store.texts(connection)
        left = [name for name in wrote if has.get(name) != was.get(name)]
        if any(has.get(name) != wrote[name] for name in left):
            raise ConflictError
        store.restore(connection, earlier, left)
        restored = store.texts(connection)
        if any(restored.get(name) != was.get(name) for name in left):
            raise MemlensError(f"Its loader could not restore {target.path}. See {backup}.")


def _merged(target: ChangedFile, before: bytes, after: bytes, now: bytes, resumed: bool) -> bytes:
    try:
        forms = [saved_text(data, target.path) for data in (before, after, now)]
        old, fixed, current = (form.text for form in forms)
        text = without_fix(old, fixed, current, target.separator, resumed)
        # The fix may have removed the only character that showed the file's encoding.
        is_plain = now.isascii() and forms[0].encoding[:4] != "utf-"
        return forms[0 if is_plain else 2].holding(text)
    except (UnicodeError, DamagedFileError) as error:
        raise ConflictError from error


def _backup(path: Path, expected: str) -> bytes:
    if digest(data := path.read_bytes()) != expected:
        raise _damaged(path)
    return data


def _damaged(backup: Path) -> MemlensError:
    return MemlensError(f"The backup {backup} is damaged, so nothing was restored.")
