"""The memory check on a fix: in a rehearsal on a copy, and after writing."""

import io
import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from memlens import eval as evaluation
from memlens.analysis.copies.decisions import changing_decisions, entry_key, text_key
from memlens.analysis.copies.search import texts_of
from memlens.errors import MemlensError, NotAnExportError
from memlens.eval import Result, Rewrite, Scenario, is_file
from memlens.fixing.downloads import corrected, paths_at_hand
from memlens.fixing.patch import FileEdit, Patch
from memlens.fixing.plan import Plan
from memlens.fixing.undoing import explained
from memlens.importing.dispatch import meaningful_folders, read_export
from memlens.importing.importer import import_after_writing, import_paths, open_export
from memlens.importing.pipeline import Destination, store
from memlens.reading.export import Export, open_paths
from memlens.reading.members import Member
from memlens.records import Claim, Records
from memlens.records.conclusions import Analysis
from memlens.runtime import home
from memlens.runtime.progress import Progress, silent
from memlens.store import catalog
from memlens.store.snapshot import Snapshot


def trial_name(name: str) -> str:
    """The name of the snapshot that a trial of a fix makes from this one. Stored runs hold it."""
    return f"{name}, with the fix tried"


def try_fix(plan: Plan, progress: Progress = silent) -> tuple[Snapshot, Result]:
    """Rehearse the fix: check memory as it would leave it, without touching the source.

    The corrected files are read as an import would read them. Where a copy has no edit, or the
    files are not at hand, the same changes are made to the snapshot's memories instead.
    """
    from memlens.analysis import analyse

    remember_approvals(plan)
    with open_paths(paths_at_hand(plan), meaningful_folders()) as export:
        at_hand = sum(len(edit.copies) for edit in plan.edits if export.find(edit.path))
        if not at_hand or at_hand < len(plan.copies):
            return plan.snapshot, _rehearsed(plan, progress)
        records = read_edited(plan, plan.edits, export)
    snapshot = catalog.temporary(
        records, analyse(records, progress), trial_name(plan.snapshot.name), []
    )
    result = rerun(plan, snapshot)
    result.check.scenario = _as_rehearsal(plan)
    return snapshot, result


def read_edited(plan: Patch, edits: list[FileEdit], export: Export) -> Records:
    """What an import would read if these edits were made. The files themselves stay as they are."""
    members = dict(export.members)
    for edit in edits:
        data = corrected(plan, edit, export)
        member = members.get(edit.path, Member(edit.path))
        members[edit.path] = replace(member, open=partial(io.BytesIO, data), size=len(data))
        if edit.store:
            members.pop(f"{edit.path}-wal", None)
    fixed = Export(export.scratch, ExitStack(), meaningful_folders())
    fixed.add("", list(members.values()))
    fixed.loose, fixed.wrappers = export.loose, export.wrappers
    try:
        return read_export(fixed, None, silent)
    except NotAnExportError:
        return _emptied(plan)


def _rehearsed(plan: Plan, progress: Progress) -> Result:
    rewrites = [Rewrite(copy.memory, copy.text) for copy in plan.copies if not copy.is_new]
    check = evaluation.check_memory(_as_rehearsal(plan), plan.snapshot, progress, rewrites=rewrites)
    return evaluation.run_scenario(check, None, snapshot=plan.snapshot)


def _as_rehearsal(plan: Plan) -> Scenario:
    return evaluation.applied(plan.scenario, "forget" if plan.scenario.forgets else "every-copy")


def import_again(plan: Patch, progress: Progress = silent) -> Snapshot:
    """Imports the same paths as a new snapshot, stored if the old one is. The old one stays."""
    return _imported(plan, None, progress)


def next_version(plan: Patch, progress: Progress = silent) -> Snapshot:
    """Imports the same paths under the export's own name, and keeps what it was as a version."""
    was = plan.snapshot.manifest
    name = was.version_of or was.name
    own = (
        export.name
        for export in catalog.list_exports()
        if export.sources == was.sources and name in (export.name, *export.former_names)
    )
    return _imported(plan, next(own, None) if plan.snapshot.is_stored else None, progress)


def _imported(plan: Patch, name: str | None, progress: Progress) -> Snapshot:
    if not (paths := paths_at_hand(plan)):
        raise MemlensError("The export is no longer where it was imported from.")
    was = plan.snapshot.manifest
    try:
        if name:
            return import_after_writing(name, paths, progress)
        if plan.snapshot.is_stored:
            return import_paths(paths, progress=progress)
        return open_export(paths[0], progress)
    except NotAnExportError:
        if not plan.snapshot.is_stored:
            return catalog.temporary(_emptied(plan), Analysis(), was.name, was.sources)
        to = Destination(was.name, was.sources, False)
        if name:
            to = Destination(name, was.sources, True, succession="later version")
        return store(_emptied(plan), to, progress, None)


def _emptied(plan: Patch) -> Records:
    """What is left once the last memory is forgotten, which no import would take for an export."""
    return Records(files=plan.snapshot.files())


def practice_copy(snapshot: Snapshot, progress: Progress = silent) -> Snapshot:
    """Import a copy of one of memlens's own samples, which a fix may write to."""
    sample = Path(snapshot.manifest.sources[0])
    with explained():
        copy = Path(tempfile.mkdtemp(dir=home.folder("practice")), f"{sample.name}-copy")
        shutil.copytree(sample, copy, copy_function=shutil.copyfile)
    return import_paths([copy], progress=progress)


def rerun(plan: Plan, after: Snapshot) -> Result:
    """The memory check on the fixed export, with the one from before as its control."""
    remember_approvals(plan)
    check, earlier = evaluation.check_exports(
        _with_new_ids(plan, after), plan.snapshot, after, then=plan.check
    )
    # These two are slips when a person compares exports, and only to be expected after a fix.
    check.remarks = check.remarks_except("unmatched", "earlier")
    return evaluation.run_scenario(check, None, snapshot=after, earlier=earlier)


def remember_approvals(plan: Plan) -> None:
    """Stores the approved wordings, so that none is put to the person as a possible copy."""
    if approved := [copy.text for copy in plan.copies if copy.text]:
        with changing_decisions(plan.scenario.full_claim) as decisions:
            decisions.approved.update(map(text_key, approved))


def _with_new_ids(plan: Plan, after: Snapshot) -> Scenario:
    """The scenario with its listed entries named by their new ids, since a fix moves lines."""
    before, now = texts_of(plan.snapshot), texts_of(after)

    def moved(memories: list[Claim]) -> list[str]:
        keys = {entry_key(before, memory, plan.scenario.claim) for memory in memories}
        wordings = {memory.text for memory in memories}
        alike = (m for m in (*now.held.memories, *now.bare) if m.text in wordings)
        return [
            memory.id for memory in alike if entry_key(now, memory, plan.scenario.claim) in keys
        ]

    scenario, check = plan.scenario, plan.check
    files = [name for name in scenario.not_copies if any(is_file(name, p) for p in now.paths)]
    lists = {"copies": moved(check.confirmed), "not_copies": [*moved(check.dismissed), *files]}
    return scenario.model_copy(update=lists | {"edits": []})
