"""The fix for one scenario: the plan, a trial, writing it, and taking it back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from memlens.errors import MemlensError
from memlens.eval import Result, Scenario, save_run
from memlens.fixing import replay
from memlens.fixing.cautions import NEW_SESSION
from memlens.fixing.downloads import corrected_zip
from memlens.fixing.plan import Plan, plan_fix
from memlens.fixing.source import is_sample
from memlens.fixing.undoing import recover, undo_fix
from memlens.fixing.writing import (
    ChangedError,
    is_already_fixed,
    is_written,
    still_stands,
    write_fix,
)
from memlens.language.sentences import count, listed
from memlens.progress import Progress, part_of
from memlens.store.snapshot import Snapshot
from memlens.ui import eval_report, fix_plan, kept_results, links, markup, session, work
from memlens.ui.answer_sources import ask
from memlens.ui.worked_out import worked_out


@dataclass(slots=True)
class _Fix:
    """How far this browser tab has got with one fix."""

    plan: Plan
    was_rolled_back: bool
    tried: tuple[Snapshot, Result] | None = None
    problem: MemlensError | None = None
    undos: int = 0

    @property
    def key(self) -> str:
        return f"fix {self.plan.name} {self.plan.title}"


def fix_panel(
    snapshot: Snapshot, scenario: Scenario, before_replay: Callable[[], object] = lambda: None
) -> bool | None:
    """Whether the fix is written. None while that is not known."""

    def plan_it(progress: Progress) -> _Fix:
        plan = plan_fix(scenario, snapshot, progress)
        return _Fix(plan, was_rolled_back=bool(plan.source and recover(plan.source)))

    eval_report.add_styles()
    try:
        state = worked_out("Planning the fix", (snapshot.manifest.analysis, scenario), plan_it)
        if not state:
            return None
        if is_standing := still_stands(state.plan):
            before_replay()
            _written(state)
        else:
            _planned(state)
    except MemlensError as error:
        markup.error(str(error))
        return None
    return is_standing


def _planned(state: _Fix) -> None:
    plan = state.plan
    if state.undos:
        outdated = "" if plan.copies else " This import still shows them as they were fixed."
        undone = f"Undone. Every file is as it was before the fix.{outdated}"
        st.success(undone, icon=":material/undo:")
    elif state.was_rolled_back:
        st.info("An interrupted fix was rolled back.")
    if not plan.copies:
        st.info(markup.literal(plan.summary))
    else:
        markup.show(markup.box("heading", plan.summary))
    fix_plan.draw(plan)
    if plan.copies:
        _actions(state)
    elif is_already_fixed(plan):
        _undo_button(state)
        _problem(state)


def _actions(state: _Fix) -> None:
    plan = state.plan
    for obstacle in plan.obstacles:
        st.info(markup.literal(f"memlens cannot write this fix. {obstacle}"))
    with st.container(horizontal=True):
        if plan.edits and plan.source and not plan.obstacles:
            _confirm(state)
        elif plan.edits and is_sample(plan.snapshot):
            _import_button(
                state, "Make a copy to fix", partial(replay.practice_copy, plan.snapshot)
            )
        is_asked = st.button("Try it first", key=f"{state.key} try", icon=":material/science:")
        if any(plan.snapshot.manifest.sources or not edit.needs_original for edit in plan.edits):
            st.download_button(
                "Download the corrected files",
                partial(corrected_zip, plan),
                "corrected-files.zip",
                "application/zip",
                key=f"{state.key} download",
                icon=":material/download:",
                on_click="ignore",
            )
    if is_asked:
        work.start(f"{state.key} trial", "Trying the fix", partial(replay.try_fix, plan), "review")
    state.tried = work.outcome(f"{state.key} trial") or state.tried
    _problem(state)
    _go_on(state)
    if state.tried:
        how = "in the eval's own way" if state.tried[0] is plan.snapshot else "as shown"
        markup.caption(f"Every copy was fixed {how}, in a trial. Nothing of yours has changed.")
        _replay(state, "Trial: memory would be", *state.tried)
    if (plan.steps or not plan.source) and not is_sample(plan.snapshot):
        markup.caption(f"Afterwards, export and import again to check it. {NEW_SESSION}")


def _problem(state: _Fix) -> None:
    if state.problem:
        markup.error(str(state.problem))
    if isinstance(state.problem, ChangedError):
        _import_button(state, "Import it again", partial(replay.import_again, state.plan))


def _import_button(state: _Fix, label: str, new_import: Callable[[Progress], Snapshot]) -> None:
    if st.button(label, type="primary"):
        work.start(f"{state.key} import", "Importing the folder", new_import, "review")


def _go_on(state: _Fix) -> None:
    if snapshot := work.outcome(f"{state.key} import"):
        session.switch_to(snapshot.name)


def _confirm(state: _Fix) -> None:
    plan = state.plan
    with st.popover("Write the fix", type="primary", icon=":material/edit:"):
        folder = plan.source and plan.source.root
        paths = listed([edit.path for edit in plan.edits])
        markup.show(markup.box("text", f"This changes {paths} in {folder}."))
        markup.caption("They are backed up first, and you can undo it.")
        label = f"Yes, change {count(len(plan.edits), 'file')}"
        st.button(label, key=f"{state.key} write", type="primary", on_click=_write, args=[state])


def _write(state: _Fix) -> None:
    state.problem = state.tried = None
    try:
        write_fix(state.plan)
    except MemlensError as error:
        state.problem = error


def _undo_button(state: _Fix) -> None:
    key = f"{state.key} undo"
    st.button("Undo the fix", key=key, icon=":material/undo:", on_click=_undo, args=[state])


def _undo(state: _Fix) -> None:
    state.problem = None
    try:
        # Another tab may have written a later fix, which this button must not take back.
        if state.plan.source and (is_written(state.plan) or is_already_fixed(state.plan)):
            undo_fix(state.plan.source)
            state.undos += 1
    except MemlensError as error:
        state.problem = error


def _written(state: _Fix) -> None:
    plan = state.plan
    files = count(len(plan.edits), "file")
    st.success(f"The fix is written to {files}. {NEW_SESSION}", icon=":material/check_circle:")
    buttons = st.container(horizontal=True, vertical_alignment="center")
    with buttons:
        if is_written(plan):
            _undo_button(state)
        else:
            markup.caption("To undo it, first undo what was written to this folder later.")
    _problem(state)

    def replay_it(progress: Progress) -> tuple[Snapshot, Result]:
        after = replay.import_again(plan, part_of(progress, 0, 0.9))
        save_run(result := replay.rerun(plan, after))
        return after, result

    if replayed := worked_out("Replaying the fix", (state.key, state.undos), replay_it):
        if (after := replayed[0]).is_stored:
            with buttons:
                links.link("overview", f"Open the new import, {after.name}", export=after.name)
        _replay(state, "Replay: memory is", *replayed)
    is_unfinished = bool(plan.steps or plan.warnings)
    with st.expander("What was changed, and what is left to do", expanded=is_unfinished):
        fix_plan.draw(plan)


def _replay(state: _Fix, lead: str, snapshot: Snapshot, checked: Result) -> None:
    picture, scenario = st.container(), checked.check.scenario
    key = f"{state.key} ask"
    if scenario.probes and st.toggle("Test it with answers", key=key, persist_state="session"):
        ask(scenario, snapshot, checked, "review")
    with picture:
        markup.show(markup.box("heading", f"{lead} {checked.check.state}"))
        markup.show(eval_report.verdict_card(next(iter(kept_results.answered(checked)), checked)))
        eval_report.copies("Copies that are left", checked.check.stale, is_open=True)
