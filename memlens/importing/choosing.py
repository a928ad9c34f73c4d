"""Applies the person's answer to what an export left unclear."""

from io import BytesIO
from pathlib import Path

from memlens.errors import MemlensError
from memlens.importing.importer import import_paths, import_uploads
from memlens.records import Choice
from memlens.runtime.progress import Progress
from memlens.store import choices
from memlens.store.snapshot import Snapshot


def answer(snapshot: Snapshot, choice: Choice, option: str, progress: Progress) -> None:
    """Remember the answer. A stored snapshot is read again with it, if its files can be had."""
    choices.record(choice.id, option)
    if not snapshot.is_stored:
        return
    sources = [Path(source) for source in snapshot.manifest.sources]
    kept = snapshot.rows("SELECT path, text FROM files WHERE outcome != 'skipped'")
    if sources and all(source.exists() for source in sources):
        import_paths(sources, snapshot.name, None, progress)
    elif all(file["text"] for file in kept):
        uploads = [(file["path"], BytesIO(file["text"].encode())) for file in kept]
        import_uploads(uploads, snapshot.name, progress)
    else:
        raise MemlensError(
            "Your answer is saved, but this export's files are not at hand. Import it again, and "
            "the answer will be used."
        )
