"""The corrected files, for a person who puts them in place by hand."""

import codecs
import io
import zipfile
from contextlib import suppress
from itertools import cycle
from pathlib import Path

from memlens.fixing.encoding import SavedText, not_valid_text
from memlens.fixing.patch import FileEdit, Patch
from memlens.fixing.undoing import explained
from memlens.fixing.writing import correct_store, corrected_text
from memlens.importing.dispatch import meaningful_folders
from memlens.reading.export import Export, open_paths
from memlens.runtime.scratch import scratch_folder
from memlens.vendor import locking


def corrected_files(plan: Patch) -> dict[str, bytes]:
    """Each corrected file by path. One that is not at hand is rebuilt, if the snapshot can."""
    files = {}
    with open_paths(paths_at_hand(plan), meaningful_folders()) as export:
        for edit in plan.edits:
            if edit.is_new or export.find(edit.path):
                files[edit.path] = corrected(plan, edit, export)
            elif not edit.needs_original:
                files[edit.path] = _rebuilt(plan, edit)
    return files


def corrected_zip(plan: Patch) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in corrected_files(plan).items():
            archive.writestr(path, data)
    return packed.getvalue()


def paths_at_hand(plan: Patch) -> list[Path]:
    """What the export was imported from, if all of it is still there."""
    paths = [Path(source) for source in plan.snapshot.manifest.sources]
    with suppress(OSError):
        return paths if all(path.exists() for path in paths) else []
    return []


def corrected(plan: Patch, edit: FileEdit, export: Export) -> bytes:
    if edit.is_new:
        return corrected_text(edit, b"")
    if not edit.store:
        with export.stream(edit.path) as stream:
            return corrected_text(edit, stream.read())
    with explained(), scratch_folder() as scratch:
        copy = scratch / "store"
        export.copy(edit.path, copy)
        if log := export.find(f"{edit.path}-wal"):
            export.copy(log, scratch / "store-wal")
        with locking.transaction(copy) as connection:
            correct_store(plan, edit, connection)
            connection.execute("COMMIT")
        return copy.read_bytes()


def _rebuilt(plan: Patch, edit: FileEdit) -> bytes:
    [file] = plan.snapshot.rows("FROM files WHERE path = ?", [edit.path])
    # The snapshot has only a stand-in for each byte that was not text, and warns of such a file.
    if "\ufffd" in edit.before and plan.snapshot.rows("FROM warnings WHERE path = ?", [edit.path]):
        raise not_valid_text(edit.path)
    # An earlier snapshot has only `crlf`.
    ends = cycle((file["line_ends"] or ("\r\n" if file["crlf"] else "\n")).split(","))
    *lines, last = edit.before.split("\n")
    text = "".join(line + next(ends) for line in lines) + last
    mark = codecs.BOM_UTF8 if file["byte_order_mark"] else b""
    saved = SavedText(text, file["encoding"] or "utf-8", mark)
    return saved.edited(edit.before, edit.as_written(edit.after, []), edit.path)
