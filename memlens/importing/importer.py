"""From paths, uploads or pasted text to a snapshot."""

import ntpath
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING

from memlens.errors import MemlensError
from memlens.importing import pasted_list
from memlens.importing.pasted_list import PASTED_FILE as PASTED_FILE
from memlens.importing.pipeline import (
    NO_QUICK_START,
    Destination,
    analyse_records,
    read_paths,
    read_stored,
    store,
)
from memlens.importing.pipeline import QuickStart as QuickStart
from memlens.runtime.progress import Progress, silent
from memlens.runtime.scratch import scratch_folder
from memlens.store import catalog
from memlens.store.snapshot import Snapshot

if TYPE_CHECKING:
    from memlens.records import Records


def import_paths(
    paths: Sequence[Path],
    name: str | None = None,
    layout: str | None = None,
    progress: Progress = silent,
    sources: list[str] | None = None,
    with_models: bool | None = None,
    quick_start: QuickStart = NO_QUICK_START,
) -> Snapshot:
    """Store several paths as one snapshot. A given name replaces the snapshot that has it.

    Unless `with_models` says, MEMLENS_ANALYSIS decides whether the local models are used.
    """
    chosen = default_name(paths[0]) if name is None else catalog.check_name(name)
    records = _read(paths, layout, progress)
    sources = sources or [str(path.absolute()) for path in paths]
    to = _destination(records, chosen, sources, replace=name is not None)
    return store(records, to, progress, with_models, quick_start)


def import_uploads(
    uploads: Sequence[tuple[str, IO[bytes]]],
    name: str | None = None,
    progress: Progress = silent,
    with_models: bool | None = None,
    quick_start: QuickStart = NO_QUICK_START,
) -> Snapshot:
    """Store files from a browser."""
    from memlens.importing.uploads import save_uploads

    with scratch_folder() as scratch:
        paths = save_uploads(uploads, scratch, progress)
        chosen = default_name(paths[0]) if name is None else catalog.check_name(name)
        records = read_paths(paths, None, progress)
    to = _destination(records, chosen, [], replace=name is not None)
    return store(records, to, progress, with_models, quick_start)


def import_list(
    text: str,
    progress: Progress = silent,
    with_models: bool | None = None,
    quick_start: QuickStart = NO_QUICK_START,
) -> Snapshot:
    """Store a pasted list of memories on its own."""
    uploads = pasted_list.as_upload(pasted_list.check(text))
    return import_uploads(uploads, None, progress, with_models, quick_start)


def add_list(
    snapshot: Snapshot, text: str, progress: Progress = silent, with_models: bool | None = None
) -> Snapshot:
    """Replace a stored snapshot by one that also holds a pasted list, traced against its chats."""
    pasted_list.check(text)
    records = read_stored(snapshot, progress)
    pasted_list.paste(records, text)
    old = snapshot.manifest

    def unchanged() -> bool:
        return not snapshot.is_stored or old.records in (
            m.records for m in catalog.list_snapshots()
        )

    return store(
        records, Destination(old.name, old.sources, True, unchanged), progress, with_models
    )


def reanalyse(
    snapshot: Snapshot, progress: Progress = silent, with_models: bool | None = None
) -> Snapshot:
    """Analyse a stored snapshot afresh, with the person's latest decisions on links."""
    from memlens.store.drafts import write_analysis

    if not snapshot.is_stored:
        raise MemlensError("Import this export first, so that there is a snapshot to change.")
    records, manifest = read_stored(snapshot, progress), snapshot.manifest
    with scratch_folder() as draft:
        analysis = analyse_records(
            records, snapshot.name, progress, with_models, draft / manifest.model_answers
        )
        return catalog.switch_analysis(draft, write_analysis(draft, manifest, records, analysis))


def open_export(
    export: str | os.PathLike[str], progress: Progress = silent, with_models: bool | None = None
) -> Snapshot:
    """A stored snapshot by name, or else an export at a path, read without being stored."""
    if isinstance(export, str) and catalog.exists(export):
        return catalog.open_snapshot(export)
    path = expand(os.fspath(export))
    if not os.path.exists(path):  # noqa: PTH110  (unlike Path.exists, it never raises)
        names = ", ".join(manifest.name for manifest in catalog.list_snapshots()) or "none yet"
        raise MemlensError(
            f"“{export}” is neither a path nor a snapshot. Stored snapshots: {names}."
        )
    records, name = _read([path], None, progress), default_name(path)
    analysis = analyse_records(records, name, progress, with_models)
    return catalog.temporary(records, analysis, name, [str(path.absolute())])


def expand(typed: str) -> Path:
    """A path as people type or paste it: with `~`, a variable, quotes or escaped spaces."""
    if not typed.strip():
        raise MemlensError("The path is empty.")
    # Unlike Path's methods, these never raise.
    if not os.path.exists(typed):  # noqa: PTH110
        typed = ntpath.expandvars(typed.strip().strip("\"'").replace("$env:", "$"))
        if os.sep == "/":
            typed = re.sub(r"\\(\W)", r"\1", typed)
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def _read(paths: Sequence[Path], layout: str | None, progress: Progress) -> "Records":
    from memlens.importing.interrupted import interruptions

    records = read_paths(paths, layout, progress)
    # First, since only the first few warnings are shown.
    records.warnings[:0] = interruptions(paths)
    return records


def _destination(records: "Records", name: str, sources: list[str], replace: bool) -> Destination:
    unchanged = pasted_list.carry_over(records, name) if replace else None
    return Destination(name, sources, replace, unchanged)


def default_name(path: Path) -> str:
    name = (
        re.sub(r"(\.tar)?\.\w{1,8}$", "", path.name) if not path.is_dir() else path.resolve().name
    )
    name = "".join(c for c in name if c.isprintable() and c != "\\").strip(". ")
    return name[: catalog.LONGEST_NAME - 5] or "export"
