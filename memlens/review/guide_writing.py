"""Puts an exported guide into a local folder as a fix does: locked, backed up, undoable."""

from memlens.errors import MemlensError
from memlens.fixing.patch import Edit, Patch
from memlens.fixing.source import Source
from memlens.loaders import fixing_of
from memlens.review.guide_export import ExportedGuide
from memlens.store.snapshot import Snapshot


def plan_guide(snapshot: Snapshot, made: ExportedGuide) -> Patch:
    """A patch for `write_fix`. It has no edit if the file already holds this guide."""
    patch = Patch(title="guide", snapshot=snapshot)
    if not (file := made.source) or made.shown_text is None:
        patch.obstacles.append("This export lacks the file that takes the guide.")
        return patch
    after, fixing = made.shown_text.replace("\r\n", "\n"), fixing_of(file.view.layout)
    if after.strip() != file.text.strip():
        locks = fixing.locks(file.path)
        patch.edits = [Edit(path=file.path, copies=[], before=file.text, after=after, locks=locks)]
        patch.obstacles += fixing.objections(file.view, file.text, after)
    try:
        patch.source = Source.of(snapshot)
        patch.source.target(file.path)
    except MemlensError as error:
        patch.obstacles.append(str(error))
    return patch
