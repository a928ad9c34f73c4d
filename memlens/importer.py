"""From paths, uploads or pasted text to a snapshot."""

import gc
import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import IO, TYPE_CHECKING

from memlens.errors import MemlensError, cannot_save
from memlens.progress import Progress, part_of, silent
from memlens.scratch import scratch_folder
from memlens.store import catalog
from memlens.store.snapshot import Snapshot

# Reading and analysis are imported where they are used, so that opening a snapshot is quick.
if TYPE_CHECKING:
    from memlens.conclusions import Analysis
    from memlens.records import Records

PASTED_FILE = "pasted memories.txt"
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
    return _store(records, snapshot.name, snapshot.manifest.sources, True, progress, with_models)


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
) -> Snapshot:
    from memlens.analysis.freshness import date_events
    from memlens.store import drafts

    if replace:
        _keep_pasted_list(records, name)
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
        return catalog.publish(draft, drafts.write_analysis(draft, manifest, analysis), replace)


def _keep_pasted_list(records: "Records", name: str) -> None:
    """A pasted list exists nowhere else, so it outlives a new import of the chats."""
    if records.messages and all(file.path != PASTED_FILE for file in records.files):
        earlier = []
        with suppress(MemlensError):
            earlier = catalog.open_snapshot(name).rows("FROM files WHERE path = ?", [PASTED_FILE])
        for file in earlier:
            _paste(records, file["text"])


def _paste(records: "Records", text: str) -> None:
    """Add the current list. What only an earlier list held stays, as history."""
    from memlens.uploads import save_uploads

    with scratch_folder() as scratch:
        upload = (PASTED_FILE, io.BytesIO(text.encode("utf-8", "replace")))
        pasted = _read(save_uploads([upload], scratch), "plain", silent)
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
    with _fewer_collections():
        analysis = analyse(
            records,
            part_of(progress, _SAVED, 0.95),
            models and memo.over(models),
            decisions.stored(),
        )
    if why_not:
        analysis.methods.append(Method(kind="limit", text=why_not))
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
