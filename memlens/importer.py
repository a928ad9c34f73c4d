"""From paths, uploads or pasted text to a snapshot."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING

from memlens import home
from memlens.errors import MemlensError
from memlens.progress import Progress, part_of, silent
from memlens.store import catalog
from memlens.store.snapshot import Snapshot

if TYPE_CHECKING:
    from memlens.conclusions import Analysis
    from memlens.records import Records

PASTED_FILE = "pasted memories.txt"


def import_paths(
    paths: Sequence[Path],
    name: str | None = None,
    layout: str | None = None,
    progress: Progress = silent,
    sources: list[str] | None = None,
    with_models: bool | None = None,
) -> Snapshot:
    """Store several paths as one snapshot. A given name replaces the snapshot that has it.

    Unless `with_models` says, MEMLENS_ANALYSIS decides whether the local models are used.
    """
    chosen = _default_name(paths[0]) if name is None else catalog.check_name(name)
    records = _read(paths, layout, progress)
    sources = sources or [str(path.absolute()) for path in paths]
    return _store(records, chosen, sources, name is not None, progress, with_models)


def import_uploads(
    uploads: Sequence[tuple[str, IO[bytes]]],
    name: str | None = None,
    progress: Progress = silent,
    with_models: bool | None = None,
) -> Snapshot:
    """Store files from a browser. Those of an uploaded folder have the folder in their names."""
    with tempfile.TemporaryDirectory(dir=home.folder("scratch")) as scratch:
        paths = _save_uploads(uploads, Path(scratch))
        chosen = _default_name(paths[0]) if name is None else catalog.check_name(name)
        records = _read(paths, None, progress)
    return _store(records, chosen, [], name is not None, progress, with_models)


def add_list(
    snapshot: Snapshot, text: str, progress: Progress = silent, with_models: bool | None = None
) -> Snapshot:
    """Replace a stored snapshot by one that also holds a pasted list, traced against its chats."""
    if not text.strip():
        raise MemlensError("Paste at least one memory first.")
    progress("Reading the list", 0.0)
    records = snapshot.records()
    _paste(records, text)
    return _store(records, snapshot.name, snapshot.manifest.sources, True, progress, with_models)


def reanalyse(
    snapshot: Snapshot, progress: Progress = silent, with_models: bool | None = None
) -> Snapshot:
    """Analyse a stored snapshot afresh, with the person's latest decisions on links."""
    if not snapshot.is_stored:
        raise MemlensError("Import this export first, so that there is a snapshot to change.")
    records = snapshot.records()
    return catalog.switch_analysis(snapshot.manifest, _analyse(records, progress, with_models))


def open_export(export: str | os.PathLike[str], progress: Progress = silent) -> Snapshot:
    """A stored snapshot by name, or else an export at a path, read without being stored."""
    if isinstance(export, str) and catalog.exists(export):
        return catalog.open_snapshot(export)
    path = expand(os.fspath(export))
    if not os.path.exists(path):  # noqa: PTH110  (unlike Path.exists, it never raises)
        names = ", ".join(manifest.name for manifest in catalog.list_snapshots()) or "none yet"
        raise MemlensError(
            f"“{export}” is neither a path nor a snapshot. Stored snapshots: {names}."
        )
    records = _read([path], None, progress)
    analysis = _analyse(records, progress, None)
    return catalog.temporary(records, analysis, _default_name(path), [str(path.absolute())])


def expand(typed: str) -> Path:
    """A path as people type or paste it: with `~`, or in the quotes that a file manager adds."""
    if not typed.strip():
        raise MemlensError("The path is empty.")
    if not os.path.exists(typed):  # noqa: PTH110
        typed = typed.strip().strip("\"'")
    return Path(os.path.expanduser(typed))  # noqa: PTH111  (leaves an unknown ~user as it is)


def _store(
    records: "Records",
    name: str,
    sources: list[str],
    replace: bool,
    progress: Progress,
    with_models: bool | None,
) -> Snapshot:
    if replace and records.messages and all(file.path != PASTED_FILE for file in records.files):
        # A pasted list exists nowhere else, so it outlives a new import of the chats.
        with suppress(MemlensError):
            earlier = catalog.open_snapshot(name).rows("FROM files WHERE path = ?", [PASTED_FILE])
            for file in earlier:
                _paste(records, file["text"])
    return catalog.store(records, _analyse(records, progress, with_models), name, sources, replace)


def _paste(records: "Records", text: str) -> None:
    """Add the current list. What only an earlier list held stays, as history."""
    with tempfile.TemporaryDirectory(dir=home.folder("scratch")) as scratch:
        path = Path(scratch, PASTED_FILE)
        path.write_bytes(text.encode("utf-8", "replace"))
        pasted = _read([path], "plain", silent)
    listed = {claim.text for claim in pasted.claims}
    dropped = [c for c in records.claims if c.path == PASTED_FILE and c.text not in listed]
    for claim in dropped:
        claim.status, claim.reach, claim.note = "historical", "stored", "Only in an earlier list."
        claim.line = claim.end_line = None
    pasted.claims += dropped
    pasted.views = [view for view in pasted.views if view not in records.views]
    for table in fields(records):
        rows = getattr(records, table.name)
        rows[:] = [row for row in rows if getattr(row, "path", None) != PASTED_FILE]
        rows += getattr(pasted, table.name)


def _analyse(records: "Records", progress: Progress, with_models: bool | None) -> "Analysis":
    # Imported here, so that opening a stored snapshot does not pay for it.
    from memlens import decisions
    from memlens.analysis import analyse
    from memlens.conclusions import Method
    from memlens.meaning.choice import choose

    models, why_not = choose(progress, with_models) if records.claims else (None, None)
    analysis = analyse(records, part_of(progress, 0.4, 0.9), models, decisions.stored())
    if why_not:
        analysis.methods.append(Method(kind="limit", text=why_not))
    progress("Saving the snapshot", 0.9)
    return analysis


def _read(paths: Sequence[Path], layout: str | None, progress: Progress) -> "Records":
    from memlens.loaders import meaningful_folders, read_export
    from memlens.reading.export import open_paths

    progress("Opening the export", 0.0)
    with open_paths(paths, meaningful_folders()) as export:
        return read_export(export, layout, part_of(progress, 0.05, 0.4))


def _save_uploads(uploads: Sequence[tuple[str, IO[bytes]]], scratch: Path) -> list[Path]:
    from memlens.reading.credentials import is_credential

    tops: dict[Path, None] = {}
    for number, (name, stream) in enumerate(uploads):
        parts = [p for p in PurePosixPath(name.replace("\\", "/")).parts if p not in ("/", "..")]
        parts = [part.replace(":", "_").replace("\0", "") for part in parts] or ["upload"]
        # Two loose files may have one name.
        base = (
            scratch / "0"
            if not (scratch / "0").joinpath(*parts).exists()
            else scratch / str(number)
        )
        target = base.joinpath(*parts)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as copy:
                if not is_credential("/".join(parts)):
                    stream.seek(0)
                    shutil.copyfileobj(stream, copy)
        except OSError as error:
            raise MemlensError(f"Could not take in {name}: {error.strerror}.") from error
        tops[base / parts[0]] = None
    if not tops:
        raise MemlensError("No files were given.")
    return list(tops)


def _default_name(path: Path) -> str:
    name = (
        re.sub(r"(\.tar)?\.\w{1,8}$", "", path.name) if not path.is_dir() else path.resolve().name
    )
    name = "".join(c for c in name if c.isprintable() and c != "\\").strip(". ")
    return name[: catalog.LONGEST_NAME - 5] or "export"
