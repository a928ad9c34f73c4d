"""What every step has around it: the steps, the next action, the claim, and the state of memory."""

from functools import partial

import streamlit as st

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.language.sentences import shorten
from memlens.language.words import keywords
from memlens.review.imports import latest_import, same_assistant, sighting, under_its_name_now
from memlens.runtime.progress import Progress
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.ui.eval import (
    checks,
    report,
    state,
    step1_claim,
    step2_copies,
    step3_edits,
    step4_write,
    step5_ask,
)
from memlens.ui.eval.more_options import more_options
from memlens.ui.eval.reimport import is_up_to_date
from memlens.ui.eval.start import linked_flow
from memlens.ui.eval.state import Flow, FlowStep
from memlens.ui.eval.undo import undo_button
from memlens.ui.frame import links, session, work
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import box, show

_TITLES = {
    FlowStep.SAY: "What is true",
    FlowStep.COPIES: "Copies",
    FlowStep.EDITS: "Edits",
    FlowStep.WRITE: "Write",
    FlowStep.ASK: "Ask",
}
_ON_MEMORY = {
    FlowStep.COPIES: step2_copies.settle,
    FlowStep.EDITS: step3_edits.approve,
    FlowStep.WRITE: step4_write.write,
}


def correct() -> None:
    snapshot = session.current() if st.session_state.get("export") else None
    if snapshot and not work.needed(
        "Looking for corrections", snapshot.manifest.analysis, partial(_read, snapshot)
    ):
        return
    flow = linked_flow(snapshot)
    _fit(flow, snapshot)
    flow.note_step()
    with st.container(horizontal=True, vertical_alignment="center", key="flow-bar"):
        _steps(flow, snapshot)
        bar = st.container(horizontal=True, horizontal_alignment="right", gap="xsmall")
    _heading(flow, snapshot)
    markup.scroll_to_top(f"{flow.key} {flow.step} {flow.changes} {flow.runs} {bool(flow.problem)}")
    # Always there, so that what is below keeps its place and its state.
    with st.container():
        if flow.problem:
            markup.error(flow.problem)
        if snapshot and not is_up_to_date(flow, snapshot):
            return
        _notices(flow, snapshot)
    with st.container(key=f"step-{flow.step.name.lower()}"):
        if flow.step == FlowStep.SAY:
            step1_claim.say(flow, snapshot, bar)
            return
        now = checks.memory_now(flow, snapshot) if snapshot else None
        if snapshot and not now:
            return
        if now and flow.step in _ON_MEMORY:
            if flow.step == FlowStep.COPIES or not now.check.stale:
                report.memory_line(now.result)
            _ON_MEMORY[flow.step](flow, now, bar)
        else:
            step5_ask.ask(flow, now, bar)
    more_options(flow, now)


def _read(snapshot: Snapshot, progress: Progress) -> bool:
    """Work out once what the flow needs of an export, so that later clicks are quick."""
    progress("Reading the memories", 0.0)
    held = inventory(snapshot)
    progress("Finding the names in them", 0.1)
    _ = held.people
    progress("Indexing their words", 0.4)
    _ = held.index
    progress("Drafting a test for each correction", 0.7)
    evaluation.offers(snapshot)
    return True


def _fit(flow: Flow, snapshot: Snapshot | None) -> None:
    """Bring the flow in line with the chosen export, and with what has been typed."""
    if snapshot:
        _follow_export(flow, snapshot)
    elif flow.step != FlowStep.SAY:
        flow.step = FlowStep.ASK
    if flow.step == FlowStep.SAY:
        return
    form = flow.form
    try:
        if not form.is_complete:
            raise MemlensError("Type what it has wrong, and what is true instead.")
        form.redraft(snapshot)
        scenario = form.scenario([])
    except MemlensError as error:
        flow.go(FlowStep.SAY)
        is_same = form.correction and form.correction.casefold() == form.fields["claim"].casefold()
        flow.problem = "The correction is the same as the claim." if is_same else str(error)
        return
    if flow.about != (about := (scenario.full_claim, form.correction)):
        # Wordings that were approved for another correction are kept, to be approved again.
        typed = {key: text for key, text in flow.edits.items() if text}
        flow.about, flow.sure, flow.edits, flow.drafts = about, {}, {}, flow.drafts | typed
    if snapshot and flow.memory:
        # A claim that was retyped into something else is not that memory's any more.
        names = inventory(snapshot).people.person
        if keywords(scenario.claim) & keywords(flow.memory.statement) - names:
            form.take_lists(evaluation.settle_copies(scenario, snapshot, [flow.memory], True))
        flow.memory = None


def _follow_export(flow: Flow, snapshot: Snapshot) -> None:
    """Carry the flow over to another export. If it is another assistant's, go back to step 1."""
    seen, flow.seen = flow.seen, sighting(snapshot)
    # The flow's own import is about to carry it over.
    if seen and flow.outdated and seen.export == snapshot.name:
        return
    seen = seen and under_its_name_now(seen)
    if (
        not seen
        or seen.imported_at == snapshot.manifest.imported_at
        or seen.export == snapshot.name
    ):
        return
    flow.sure, flow.memory, flow.notice = {}, None, ""
    if not same_assistant(seen, snapshot):
        flow.go(FlowStep.SAY)
        flow.fix = flow.before = flow.review = flow.outdated = flow.form.drafted_from = None
        flow.edits, flow.form.fields["owner"] = {}, None
    elif flow.step != FlowStep.SAY:
        flow.go(FlowStep.COPIES)
        is_later = seen.imported_at < snapshot.manifest.imported_at
        flow.before = (flow.before or seen.export) if is_later else None


def _steps(flow: Flow, snapshot: Snapshot | None) -> None:
    with st.container(horizontal=True, gap=None, width="content", key="flow-steps"):
        for number, step in enumerate(
            FlowStep if snapshot else (FlowStep.SAY, FlowStep.ASK), start=1
        ):
            st.button(
                f"{number}\\. {_TITLES[step]}",
                key=f"step {step.name}",
                type="secondary" if step == flow.step else "tertiary",
                on_click=flow.go,
                args=[step],
            )


def _heading(flow: Flow, snapshot: Snapshot | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if flow.step == FlowStep.SAY:
            show(box("text", "Correct what your assistant remembers, then test that it worked."))
        else:
            shown = evaluation.masked_scenario(flow.form.scenario([]), snapshot)
            new = f"“{shorten(shown.correction, 160)}”" if shown.correction else "Forget it"
            show(box("heading", f"“{shorten(shown.full_claim, 160)}”  →  {new}"))
        if snapshot and not flow.outdated:
            undo_button(flow, snapshot)
        if flow.step != FlowStep.SAY or flow.form.fields["claim"]:
            st.button("New correction", type="tertiary", icon=":material/add:", on_click=_afresh)


def _afresh() -> None:
    state.begin({})


def _notices(flow: Flow, snapshot: Snapshot | None) -> None:
    if flow.notice:
        show(box("card blue", flow.notice))
    if snapshot and (later := latest_import(snapshot)):
        label = f"This folder has been imported again since. Go on with “{later}”"
        links.link("eval", label, icon="update", export=later, flow=flow.key)
