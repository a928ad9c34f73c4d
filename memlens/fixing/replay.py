"""The corrected files, and the scenario run on them: on a copy first, and after writing."""

import io
import shutil
import tempfile
import zipfile
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from memlens import eval as evaluation
from memlens import home
from memlens.errors import MemlensError
from memlens.eval import Probe, Result, Scenario
from memlens.fixing import database
from memlens.fixing.patch import Edit, Patch
from memlens.fixing.plan import Plan
from memlens.fixing.undoing import explained
from memlens.fixing.writing import correct_store, corrected_text
from memlens.importer import import_paths, open_export
from memlens.loaders import meaningful_folders, read_export
from memlens.memories import inventory
from memlens.progress import Progress, silent
from memlens.reading.export import Export, open_paths
from memlens.scratch import scratch_folder
from memlens.store import catalog
from memlens.store.snapshot import Snapshot

# Ends the name of the snapshot that a trial makes.
TRIED = ", with the fix tried"


def corrected_files(plan: Plan) -> dict[str, bytes]:
    """By path. A file that is not at hand is rebuilt from the snapshot, if that holds all of it."""
    files = {}
    with open_paths(_paths(plan), meaningful_folders()) as export:
        for edit in plan.edits:
            if export.find(edit.path):
                files[edit.path] = _corrected(plan, edit, export)
            elif not edit.needs_original:
                files[edit.path] = _rebuilt(plan, edit)
    return files


def corrected_zip(plan: Plan) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in corrected_files(plan).items():
            archive.writestr(path, data)
    return packed.getvalue()


def try_fix(plan: Plan, progress: Progress = silent) -> tuple[Snapshot, Result]:
    """Check memory as the fix would leave it, without touching the source.

    The corrected files are read as an import would read them. Where a copy has no edit, or the
    files are not at hand, the eval fixes every copy in its own way instead.
    """
    from memlens.analysis import analyse

    with open_paths(_paths(plan), meaningful_folders()) as export:
        at_hand = sum(len(edit.copies) for edit in plan.edits if export.find(edit.path))
        if not at_hand or at_hand < len(plan.copies):
            return plan.snapshot, evaluation.run_scenario(plan.check, None, snapshot=plan.snapshot)
        for edit in plan.edits:
            data, member = _corrected(plan, edit, export), export.members[edit.path]
            member.open, member.size = partial(io.BytesIO, data), len(data)
            if edit.store:
                export.members.pop(f"{edit.path}-wal", None)
        fixed = Export(export.scratch, ExitStack(), meaningful_folders())
        fixed.add("", list(export.members.values()))
        fixed.loose, fixed.wrappers = export.loose, export.wrappers
        records = read_export(fixed, None, silent)
    snapshot = catalog.temporary(
        records, analyse(records, progress), plan.snapshot.name + TRIED, []
    )
    return snapshot, rerun(plan, snapshot)


def import_again(plan: Patch, progress: Progress = silent) -> Snapshot:
    """A new snapshot, stored if the old one is. The old one is kept, to compare with."""
    if not (paths := _paths(plan)):
        raise MemlensError("The export is no longer where it was imported from.")
    if plan.snapshot.is_stored:
        return import_paths(paths, progress=progress)
    return open_export(paths[0], progress)


def practice_copy(snapshot: Snapshot, progress: Progress = silent) -> Snapshot:
    """Import a copy of one of memlens's own samples, which a fix may write to."""
    sample = Path(snapshot.manifest.sources[0])
    with explained():
        copy = Path(tempfile.mkdtemp(dir=home.folder("practice")), f"{sample.name}-copy")
        shutil.copytree(sample, copy, copy_function=shutil.copyfile)
    return import_paths([copy], progress=progress)


def rerun(plan: Plan, after: Snapshot) -> Result:
    """The memory check on the fixed export, with the one from before as its control."""
    scenario = tested = _pinned(plan)
    if scenario.forgets and all(probe.kind != "forgotten" for probe in scenario.probes):
        # Only a scenario with such a probe can be checked without applying it.
        probe = Probe(kind="forgotten", ask=scenario.claim, stale=[scenario.claim])
        tested = scenario.model_copy(update={"probes": [probe]})
    check, earlier = evaluation.check_exports(tested, plan.snapshot, after)
    # These two are slips when a person compares exports, and only to be expected after a fix.
    check.remarks = check.remarks_except("unmatched", "earlier")
    if tested is not scenario:
        check.scenario = scenario
    return evaluation.run_scenario(check, None, snapshot=after, earlier=earlier)


def _pinned(plan: Plan) -> Scenario:
    """A scenario may name copies by line, and a fix moves lines. Their wording does not move."""
    scenario = plan.scenario
    if scenario.forgets:
        scenario = evaluation.applied(scenario, "forget")
    ruled_out = [memory.id for memory in evaluation.ruled_out(scenario, inventory(plan.snapshot))]
    fixed = [copy.memory.text for copy in plan.copies if scenario.copies and not copy.is_new]
    return scenario.model_copy(update={"copies": fixed, "not_copies": ruled_out})


def _paths(plan: Patch) -> list[Path]:
    paths = [Path(source) for source in plan.snapshot.manifest.sources]
    with suppress(OSError):
        return paths if all(path.exists() for path in paths) else []
    return []


def _corrected(plan: Plan, edit: Edit, export: Export) -> bytes:
    if not edit.store:
        with export.stream(edit.path) as stream:
            return corrected_text(edit, stream.read())
    with explained(), scratch_folder() as scratch:
        copy = scratch / "store"
        export.copy(edit.path, copy)
        if log := export.find(f"{edit.path}-wal"):
            export.copy(log, scratch / "store-wal")
        with database.transaction(copy) as connection:
            correct_store(plan, edit, connection)
            connection.execute("COMMIT")
        return copy.read_bytes()


def _rebuilt(plan: Plan, edit: Edit) -> bytes:
    [file] = plan.snapshot.rows("FROM files WHERE path = ?", [edit.path])
    text = edit.as_written(edit.after, []).replace("\n", "\r\n" if file["crlf"] else "\n")
    return text.encode("utf-8-sig" if file["byte_order_mark"] else "utf-8")
