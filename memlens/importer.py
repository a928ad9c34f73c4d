"""From paths, uploads or pasted text to a snapshot."""

import gc
import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING

from memlens import pasted_list
from memlens.errors import MemlensError, cannot_save
from memlens.pasted_list import PASTED_FILE as PASTED_FILE
from memlens.progress import Progress, part_of, silent
from memlens.scratch import scratch_folder
from memlens.store import catalog
from memlens.store.snapshot import Snapshot

# Reading and analysis are imported where they are used, so that opening a snapshot is quick.
if TYPE_CHECKING:
    from memlens.conclusions import Analysis
    from memlens.records import Records

# The shares of the progress bar that are done after reading, and after saving what was read.
_READ, _SAVED = 0.3, 0.4


@dataclass(frozen=True, slots=True)
class Haste:
    """For a person who is waiting to look at a large export."""

    # Is given the snapshot as soon as it can be browsed: before it is analysed, or stored.
    preview: Callable[[Snapshot], None] | None = None
    # With more claims than this, the models are left for a later `reanalyse`.
    most_for_models: int | None = None


NO_HASTE = Haste()


def import_paths(
    paths: Sequence[Path],
    name: str | None = None,
    layout: str | None = None,
    progress: Progress = silent,
    sources: list[str] | None = None,
    with_models: bool | None = None,
    haste: Haste = NO_HASTE,
) -> Snapshot:
    """Store several paths as one snapshot. A given name replaces the snapshot that has it.

    Unless `with_models` says, MEMLENS_ANALYSIS decides whether the local models are used.
    """
    chosen = _default_name(paths[0]) if name is None else catalog.check_name(name)
    records = _read(paths, layout, progress)
    sources = sources or [str(path.absolute()) for path in paths]
    return _store(records, chosen, sources, name is not None, progress, with_models, haste)


def import_uploads(
    uploads: Sequence[tuple[str, IO[bytes]]],
    name: str | None = None,
    progress: Progress = silent,
    with_models: bool | None = None,
    haste: Haste = NO_HASTE,
) -> Snapshot:
    """Store files from a browser."""
    from memlens.uploads import save_uploads

    with scratch_folder() as scratch:
        paths = save_uploads(uploads, scratch, progress)
        chosen = _default_name(paths[0]) if name is None else catalog.check_name(name)
        records = _read(paths, None, progress)
    return _store(records, chosen, [], name is not None, progress, with_models, haste)


def add_list(
    snapshot: Snapshot, text: str, progress: Progress = silent, with_models: bool | None = None
) -> Snapshot:
    """Replace a stored snapshot by one that also holds a pasted list, traced against its chats."""
    if not text.strip():
        raise MemlensError("Paste at least one memory first.")
    records = _stored_records(snapshot, progress)
    _paste(records, text)
    old = snapshot.manifest

    def unchanged() -> bool:
        return not snapshot.is_stored or old.records in (
            m.records for m in catalog.list_snapshots()
        )

    return _store(records, old.name, old.sources, True, progress, with_models, unchanged=unchanged)


def reanalyse(
    snapshot: Snapshot, progress: Progress = silent, with_models: bool | None = None
) -> Snapshot:
    """Analyse a stored snapshot afresh, with the person's latest decisions on links."""
    from memlens.store.drafts import write_analysis

    if not snapshot.is_stored:
        raise MemlensError("Import this export first, so that there is a snapshot to change.")
    records, manifest = _stored_records(snapshot, progress), snapshot.manifest
    with scratch_folder() as draft:
        analysis = _analyse(records, snapshot.name, progress, with_models, draft / manifest.memo)
        return catalog.switch_analysis(draft, write_analysis(draft, manifest, analysis))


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
    records, name = _read([path], None, progress), _default_name(path)
    analysis = _analyse(records, name, progress, None)
    return catalog.temporary(records, analysis, name, [str(path.absolute())])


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
    haste: Haste = NO_HASTE,
    unchanged: Callable[[], bool] | None = None,
) -> Snapshot:
    from memlens.analysis.freshness import date_events
    from memlens.store import drafts

    if replace and not unchanged:
        unchanged = _keep_pasted_list(records, name)
    if haste.most_for_models is not None and len(records.claims) > haste.most_for_models:
        with_models = False
    # The days of events are stored with the records, which are written before the analysis.
    date_events(records.claims)
    with scratch_folder() as draft:
        saving = part_of(progress, _READ, _SAVED)
        manifest = drafts.write_records(draft, records, name, sources, saving)
        if haste.preview:
            bare = drafts.write_no_analysis(draft, manifest, records)
            bare = bare if replace else bare.renamed(catalog.free_name(bare))
            haste.preview(Snapshot(bare, draft, is_stored=False))
        analysis = _analyse(records, name, progress, with_models, draft / manifest.memo)
        manifest = drafts.write_analysis(draft, manifest, analysis)
        return catalog.publish(draft, manifest, replace, unchanged)


def _keep_pasted_list(records: "Records", name: str) -> Callable[[], bool]:
    """It exists nowhere else, so it outlives a new import. Returns a test that it is unchanged."""
    if not records.messages or any(file.path == PASTED_FILE for file in records.files):
        return lambda: True
    if kept := pasted_list.stored(name):
        text, claims = kept
        records.claims += map(copy, claims)
        _paste(records, text)
    return lambda: pasted_list.stored(name) in (kept, None)


def _paste(records: "Records", text: str) -> None:
    from memlens.uploads import save_uploads

    data = pasted_list.share_masks(records, text).encode("utf-8", "replace")
    with scratch_folder() as scratch:
        paths = save_uploads([(PASTED_FILE, io.BytesIO(data))], scratch)
        pasted_list.merge(records, _read(paths, "plain", silent))


def _analyse(
    records: "Records",
    name: str,
    progress: Progress,
    with_models: bool | None,
    memo_file: Path | None = None,
) -> "Analysis":
    from memlens import decisions
    from memlens.analysis import analyse
    from memlens.conclusions import Method
    from memlens.meaning.choice import choose
    from memlens.meaning.memo import Memo

    models, why_not = choose(progress, with_models) if records.claims else (None, None)
    memo = Memo(catalog.memos(name) if models else [])
    analysing = part_of(progress, _SAVED, 0.95)
    analysis = analyse(records, analysing, models and memo.over(models), decisions.stored())
    if why_not:
        analysis.methods.append(
            Method(kind="limit", text=f"{why_not} Until then, words alone are used.")
        )
    progress("Saving the snapshot", 0.95)
    if models and memo_file:
        try:
            memo_file.parent.mkdir(mode=0o700, exist_ok=True)
            memo.save(memo_file)
        except OSError as error:
            raise cannot_save(memo_file.parents[2], error) from error
    return analysis


def _read(paths: Sequence[Path], layout: str | None, progress: Progress) -> "Records":
    from memlens.loaders import meaningful_folders, read_export
    from memlens.reading.export import open_paths

    progress("Opening the export", 0.0)
    with _fewer_collections(), open_paths(paths, meaningful_folders()) as export:
        return read_export(export, layout, part_of(progress, 0.0, _READ))


def _stored_records(snapshot: Snapshot, progress: Progress) -> "Records":
    with _fewer_collections():
        return snapshot.records(part_of(progress, 0.0, _READ))


@contextmanager
def _fewer_collections() -> Iterator[None]:
    """Python would search all the records for cycles again and again while they pile up."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000, 50, 100)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _default_name(path: Path) -> str:
    name = (
        re.sub(r"(\.tar)?\.\w{1,8}$", "", path.name) if not path.is_dir() else path.resolve().name
    )
    name = "".join(c for c in name if c.isprintable() and c != "\\").strip(". ")
    return name[: catalog.LONGEST_NAME - 5] or "export"
