"""Applies the person's answer to what an export left unclear."""

from io import BytesIO

from memlens.errors import MemlensError
from memlens.importing import pasted_list
from memlens.importing.importer import in_place, read_export_at
from memlens.importing.pipeline import read_paths, store
from memlens.importing.uploads import save_uploads
from memlens.records import Choice
from memlens.runtime.progress import Progress
from memlens.runtime.scratch import scratch_folder
from memlens.store import choices
from memlens.store.snapshot import Snapshot


def answer(snapshot: Snapshot, choice: Choice, option: str, progress: Progress) -> None:
    """Remember the answer. A stored snapshot is read again with it, if its files can be had."""
    choices.record(choice.id, option)
    if not snapshot.is_stored:
        return
    manifest = snapshot.manifest
    # An earlier version's paths hold a later one by now.
    sources = [] if manifest.version_of else manifest.paths
    kept = snapshot.rows("SELECT path, text FROM files WHERE outcome != 'skipped'")
    if sources and all(source.exists() for source in sources):
        records = read_export_at(sources, manifest.read_as, progress)
    elif all(file["text"] for file in kept):
        uploads = [(file["path"], BytesIO(file["text"].encode())) for file in kept]
        with scratch_folder() as scratch:
            records = read_paths(save_uploads(uploads, scratch), None, progress)
    else:
        raise MemlensError(
            "Your answer is saved, but this export's files are not at hand. Import it again, and "
            "the answer will be used."
        )
    pasted_list.carry_over(records, snapshot.name)
    store(records, in_place(snapshot, manifest.before_paste), progress, None)
