"""The fix for one scenario: the plan, a trial, writing it, and taking it back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from memlens.errors import MemlensError
from memlens.eval import Result, Scenario
from memlens.fixing import replay
from memlens.fixing.cautions import NEW_SESSION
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
from memlens.progress import Progress
from memlens.store.snapshot import Snapshot
from memlens.ui import eval_report, fix_plan, kept_results, links, markup, session
from memlens.ui.answer_sources import ask


@dataclass(slots=True)
class _Fix:
    """How far this browser tab has got with one fix."""

    plan: Plan
    key: str
    tried: tuple[Snapshot, Result] | None = None
    written: tuple[Snapshot, Result] | None = None
    problem: MemlensError | None = None
    is_undone: bool = False


def fix_panel(snapshot: Snapshot, scenario: Scenario) -> Result | None:
    """Once the fix is written, returns its replay, which is saved as an eval run."""
    eval_report.add_styles()
    try:
        state = _state(snapshot, scenario)
        if still_stands(state.plan):
            return _written(state)
    except MemlensError as error:
        markup.error(str(error))
        return None
    plan, state.written = state.plan, None
    if state.is_undone:
        outdated = "" if plan.copies else " This import still shows them as they were fixed."
        undone = f"Undone. Every file is as it was before the fix.{outdated}"
        st.success(undone, icon=":material/undo:")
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
    return None


def _state(snapshot: Snapshot, scenario: Scenario) -> _Fix:
    kept: dict[str, _Fix] = st.session_state.setdefault("fixes", {})
    key = repr((snapshot.manifest.analysis, scenario))
    if key not in kept:
        with st.spinner("Finding every copy"):
            plan = plan_fix(scenario, snapshot)
        if plan.source and recover(plan.source):
            st.toast("An interrupted fix was rolled back.", duration="long")
        for old in list(kept)[: -kept_results.CHECKS_KEPT]:
            del kept[old]
        kept[key] = _Fix(plan, f"fix {plan.name} {scenario.id}")
    return kept[key]


def _actions(state: _Fix) -> None:
    plan = state.plan
    for obstacle in plan.obstacles:
        st.info(markup.literal(f"memlens cannot write this fix. {obstacle}"))
    with st.container(horizontal=True):
        if plan.edits and plan.source and not plan.obstacles:
            _confirm(state)
        elif plan.edits and is_sample(plan.snapshot):
            _go_on_with("Make a copy to fix", partial(replay.practice_copy, plan.snapshot))
        is_asked = st.button("Try it first", key=f"{state.key} try", icon=":material/science:")
        if any(plan.snapshot.manifest.sources or not edit.needs_original for edit in plan.edits):
            st.download_button(
                "Download the corrected files",
                partial(replay.corrected_zip, plan),
                "corrected-files.zip",
                "application/zip",
                key=f"{state.key} download",
                icon=":material/download:",
                on_click="ignore",
            )
    if is_asked:
        try:
            with session.progress_bar() as progress:
                state.tried, state.problem = replay.try_fix(plan, progress), None
        except MemlensError as error:
            state.problem = error
    _problem(state)
    if state.tried:
        how = "in the eval's own way" if state.tried[0] is plan.snapshot else "as shown"
        markup.caption(f"Every copy was fixed {how}, in a trial. Nothing of yours has changed.")
        _replay(state, *state.tried)
    if (plan.steps or not plan.source) and not is_sample(plan.snapshot):
        markup.caption(f"Afterwards, export and import again to check it. {NEW_SESSION}")


def _problem(state: _Fix) -> None:
    if state.problem:
        markup.error(str(state.problem))
    if isinstance(state.problem, ChangedError):
        _go_on_with("Import it again", partial(replay.import_again, state.plan))


def _go_on_with(label: str, new_import: Callable[[Progress], Snapshot]) -> None:
    if st.button(label, type="primary"):
        try:
            with session.progress_bar() as progress:
                st.query_params["export"] = new_import(progress).name
        except MemlensError as error:
            markup.error(str(error))
        else:
            st.rerun()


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
    state.problem, state.is_undone, state.tried = None, False, None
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
            state.is_undone = True
    except MemlensError as error:
        state.problem = error


def _written(state: _Fix) -> Result:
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
    if not state.written:
        with session.progress_bar() as progress:
            after = replay.import_again(plan, progress)
        state.written = after, replay.rerun(plan, after)
        kept_results.store(state.written[1])
    after, result = state.written
    if after.is_stored:
        with buttons:
            links.link("overview", f"Open the new import, {after.name}", export=after.name)
    result = _replay(state, after, result)
    is_unfinished = bool(plan.steps or plan.warnings)
    with st.expander("What was changed, and what is left to do", expanded=is_unfinished):
        fix_plan.draw(plan)
    return result


def _replay(state: _Fix, snapshot: Snapshot, checked: Result) -> Result:
    picture = st.container()
    if checked.check.scenario.probes and st.toggle("Test it with answers", key=f"{state.key} ask"):
        ask(checked.check.scenario, snapshot, checked)
    result = next(iter(kept_results.answered(checked)), checked)
    lead = "Replay: memory is" if state.written else "Trial: memory would be"
    with picture:
        markup.show(markup.box("heading", f"{lead} {checked.check.state}"))
        markup.show(eval_report.verdict_card(result))
        eval_report.copies("Copies that are left", checked.check.stale, is_open=True)
    return result
