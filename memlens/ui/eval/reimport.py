"""Imports the folder again once it has changed, and carries the flow over to that import."""

from memlens.eval import Result, save_run
from memlens.fixing import replay
from memlens.fixing.cautions import NEW_SESSION
from memlens.fixing.patch import Patch
from memlens.fixing.writing import still_stands
from memlens.language.sentences import count
from memlens.review.imports import sighting, under_its_name_now
from memlens.runtime.progress import Progress, part_of
from memlens.store.snapshot import Snapshot
from memlens.ui.eval.state import Flow, FlowStep
from memlens.ui.frame import session, work

_NOTICES = {
    "sample": "This is a copy of the sample, which you can write to.",
    "changed": "The folder had changed since it was imported, so nothing was written. It has been "
    "imported again. Check the changes once more.",
    "undone": "The fix is undone.",
}


def is_up_to_date(flow: Flow, snapshot: Snapshot) -> bool:
    """Whether the snapshot still matches its folder.

    If not, this imports the folder, draws the progress, and then switches to the new import.
    """
    if flow.fix and not flow.outdated and not still_stands(flow.fix):
        flow.outdate("undone")
    if not (why := flow.outdated):
        return True
    fix = flow.fix if why == "written" else None
    # An undo elsewhere is noticed here whichever export is chosen.
    source = flow.fix.snapshot if flow.fix and why != "sample" else snapshot

    def import_it(progress: Progress) -> tuple[Snapshot, Result | None]:
        if why == "sample":
            return replay.practice_copy(source, progress), None
        after = replay.next_version(Patch(title="", snapshot=source), part_of(progress, 0, 0.9))
        if not fix:
            return after, None
        save_run(result := replay.rerun(fix, after))
        return after, result

    if not (imported := work.needed("Importing the folder", (flow.key, flow.changes), import_it)):
        return False
    after, result = imported
    flow.outdated, flow.seen, flow.sure, flow.asked_of = None, sighting(after), {}, ""
    if fix and result:
        _after_writing(flow, result)
    else:
        if why == "undone":
            flow.fix = flow.before = None
            flow.go(FlowStep.COPIES if flow.form.is_complete else FlowStep.SAY)
        flow.notice = _NOTICES[why]
    return session.switch_to(after.name)


def _after_writing(flow: Flow, result: Result) -> None:
    assert flow.fix
    fields = flow.form.fields
    flow.before = flow.before or under_its_name_now(sighting(flow.fix.snapshot)).export
    # A scenario file names entries by line, and the fix has moved the lines.
    fields.pop("edits", None)
    if fields.get("copies") or fields.get("not_copies"):
        flow.form.take_lists(result.check.scenario)
    if flow.fix.steps:
        flow.go(FlowStep.WRITE)
    else:
        flow.go(FlowStep.ASK if result.check.state == "clean" else FlowStep.COPIES)
    flow.notice = f"Written to {count(len(flow.fix.edits), 'file')}. {NEW_SESSION}"
