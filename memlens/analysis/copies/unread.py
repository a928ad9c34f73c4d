"""The files of an export that could hold a copy, and were not read."""

import mimetypes
from dataclasses import dataclass

from memlens.reading.members import ARCHIVE_SUFFIXES
from memlens.records import File
from memlens.store.snapshot import Snapshot

_NO_TEXT = ("image/", "audio/", "video/", "font/")
_DATA = (".json", ".jsonl", ".db", ".sqlite")


@dataclass(frozen=True, slots=True)
class Unread:
    path: str
    why: str


def unread_files(snapshot: Snapshot) -> list[Unread]:
    """The unread files that could hold a copy, less those that no session is ever given."""
    files = {file.path: file for file in snapshot.files()}
    kept = {row["path"] for row in snapshot.rows("SELECT path FROM files WHERE text NOT NULL")}
    reasons = {}
    for file in files.values():
        is_opened = file.path.lower().endswith(ARCHIVE_SUFFIXES) and any(
            other.startswith(f"{file.path}/") for other in files
        )
        if not is_opened and _could_hold_memory(file, "plain" in snapshot.layouts):
            reasons[file.path] = file.reason or ""
    for warning in snapshot.rows("FROM warnings"):
        warned = files.get(warning["path"])
        # A file whose text is kept is searched whole, whatever its loader made of it.
        if not warned or (warned.path not in kept and warned.reach != "stored"):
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
        return is_archive or file.cause in ("unknown format", "link")
    is_data = file.cause == "unknown format" and file.path.lower().endswith(_DATA)
    return is_data or (file.cause == "link" and file.path.endswith("/"))
