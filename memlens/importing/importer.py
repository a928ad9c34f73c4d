"""From paths, uploads or pasted text to a snapshot."""

import ntpath
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from memlens.errors import MemlensError
from memlens.importing import pasted_list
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
from memlens.store.manifest import PastedList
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
    update: bool = False,
) -> Snapshot:
    """Store several paths as one snapshot. A given name replaces the snapshot that has it.

    With `update`, it becomes the next version of the export that it is, and replaces no other.
    Unless `with_models` says, MEMLENS_ANALYSIS decides whether the local models are used.
    """
    name = None if name is None else catalog.check_name(name)
    records = read_export_at(paths, layout, progress)
    sources = sources or [str(path.absolute()) for path in paths]
    to = _destination(records, name, default_name(paths[0]), sources, update)
    return store(records, replace(to, read_as=layout), progress, with_models, quick_start)


def import_uploads(
    uploads: Sequence[tuple[str, IO[bytes]]],
    name: str | None = None,
    progress: Progress = silent,
    with_models: bool | None = None,
    quick_start: QuickStart = NO_QUICK_START,
) -> Snapshot:
    """Store files from a browser, as the next version of their export if it is stored already."""
    from memlens.importing.uploads import main_upload, save_uploads

    name = None if name is None else catalog.check_name(name)
    with scratch_folder() as scratch:
        paths = save_uploads(uploads, scratch, progress)
        records = read_paths(paths, None, progress)
        default = default_name(main_upload(paths, records))
    to = _destination(records, name, default, [], update=True)
    return store(records, to, progress, with_models, quick_start)


def import_list(
    text: str,
    name: str | None = None,
    progress: Progress = silent,
    with_models: bool | None = None,
    quick_start: QuickStart = NO_QUICK_START,
) -> Snapshot:
    """Store a pasted list of memories on its own, or add it to the export that has this name."""
    name = None if name is None else catalog.check_name(name)
    if name and catalog.exists(name):
        return add_list(catalog.open_snapshot(name), text, progress, with_models)
    to = Destination(name or default_name(Path(pasted_list.PASTED_FILE)), [], replace=False)
    return store(pasted_list.read(text), to, progress, with_models, quick_start)


def refresh(
    name: str,
    paths: Sequence[Path] = (),
    progress: Progress = silent,
    with_models: bool | None = None,
    quick_start: QuickStart = NO_QUICK_START,
) -> Snapshot:
    """Read an export again, from where it came or from `paths`, and keep its previous version."""
    last = catalog.open_snapshot(name).manifest
    if last.sources and not (paths or last.paths):
        raise MemlensError(f"“{name}” came from a service. Pull it again under the same name.")
    if not (paths or last.paths):
        raise MemlensError(f"“{name}” was uploaded or pasted. Give the path of its newer export.")
    layout = None if paths else last.read_as
    return import_paths(
        paths or last.paths, name, layout, progress, None, with_models, quick_start, update=True
    )


def import_after_writing(name: str, paths: Sequence[Path], progress: Progress = silent) -> Snapshot:
    """As `refresh`, but it refuses nothing: a fix may have changed even the person's name."""
    from memlens.importing.destination import later_version

    stored = catalog.open_snapshot(name)
    last = stored.manifest
    records = read_export_at(paths, last.read_as, progress)
    to = replace(later_version(records, stored, last.sources), read_as=last.read_as)
    return store(records, to, progress, None)


def add_list(
    snapshot: Snapshot,
    text: str,
    progress: Progress = silent,
    with_models: bool | None = None,
    replace_list: bool = False,
) -> Snapshot:
    """Add to a stored snapshot's pasted list, or replace that, and trace it against the chats."""
    pasted_list.check(text)
    records = read_stored(snapshot, progress)
    before = pasted_list.paste(records, text, replace_list)
    return store(records, in_place(snapshot, before), progress, with_models)


def undo_paste(
    snapshot: Snapshot, progress: Progress = silent, with_models: bool | None = None
) -> Snapshot:
    """Put a snapshot's pasted list back as it was before the last paste."""
    if not (before := snapshot.manifest.before_paste):
        raise MemlensError("There is no paste to undo.")
    records = read_stored(snapshot, progress)
    pasted_list.restore(records, before)
    return store(records, in_place(snapshot), progress, with_models)


def in_place(snapshot: Snapshot, before_paste: PastedList | None = None) -> Destination:
    """For a change that makes no new version of the export."""
    old = snapshot.manifest

    def unchanged() -> bool:
        return not snapshot.is_stored or catalog.is_unchanged(old)

    return Destination(
        old.name, old.sources, True, unchanged, read_as=old.read_as, before_paste=before_paste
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
    records, name = read_export_at([path], None, progress), default_name(path)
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


def read_export_at(paths: Sequence[Path], layout: str | None, progress: Progress) -> "Records":
    from memlens.importing.interrupted import interruptions

    records = read_paths(paths, layout, progress)
    # First, since only the first few warnings are shown.
    records.warnings[:0] = interruptions(paths)
    return records


def _destination(
    records: "Records", name: str | None, default: str, sources: list[str], update: bool
) -> Destination:
    from memlens.importing import destination

    if name is not None:
        return (destination.named if update else destination.as_told)(records, name, sources)
    if update:
        return destination.recognised(records, default, sources)
    return Destination(default, sources, replace=False)


def default_name(path: Path) -> str:
    name = (
        re.sub(r"(\.tar)?\.\w{1,8}$", "", path.name) if not path.is_dir() else path.resolve().name
    )
    name = "".join(c for c in name if c.isprintable() and c != "\\").strip(". ")
    return name[: catalog.LONGEST_NAME - 5] or "export"
