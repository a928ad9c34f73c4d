"""The files of an export that could hold a copy, and were not read."""

import mimetypes
from dataclasses import dataclass

from memlens.reading.members import ARCHIVE_SUFFIXES, LINK
from memlens.records import UNKNOWN_FORMAT, File
from memlens.store.snapshot import Snapshot

_NO_TEXT = ("image/", "audio/", "video/", "font/")
_DATA = (".json", ".jsonl", ".db", ".sqlite")


@dataclass(frozen=True, slots=True)
class Unread:
    path: str
    why: str


def unread_files(snapshot: Snapshot) -> list[Unread]:
    """A file that its vendor never gives to a session is not among them."""
    rows = snapshot.rows("SELECT * REPLACE (left(text, 1) AS text) FROM files ORDER BY path")
    files = {row["path"]: File(**row) for row in rows}
    reasons = {}
    for file in files.values():
        is_opened = file.path.lower().endswith(ARCHIVE_SUFFIXES) and any(
            other.startswith(f"{file.path}/") for other in files
        )
        if not is_opened and _could_hold_memory(file, "plain" in snapshot.layouts):
            reasons[file.path] = file.reason or UNKNOWN_FORMAT
    for warning in snapshot.rows("FROM warnings"):
        warned = files.get(warning["path"])
        # A file whose text is kept is searched whole, whatever its loader made of it.
        if not warned or (warned.text is None and warned.reach != "stored"):
            reasons.setdefault(warning["path"], warning["message"])
    return [Unread(path, why) for path, why in reasons.items()]


def _could_hold_memory(file: File, among_notes: bool) -> bool:
    if file.outcome != "skipped":
        return file.outcome == "damaged" and file.reach != "stored"
    if (mimetypes.guess_type(file.path)[0] or "").startswith(_NO_TEXT):
        return False
    if file.layout:
        return False
    is_archive = file.path.lower().endswith(ARCHIVE_SUFFIXES)
    if among_notes:
        return is_archive or file.reason in (UNKNOWN_FORMAT, LINK)
    is_data = file.reason == UNKNOWN_FORMAT and file.path.lower().endswith(_DATA)
    return is_data or (file.reason == LINK and file.path.endswith("/"))
