"""Step 4: the diff, and writing it; or what to do where memlens has no folder to write to."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from memlens.errors import MemlensError
from memlens.fixing import replay
from memlens.fixing.choosing import words_lost
from memlens.fixing.downloads import corrected_zip, paths_at_hand
from memlens.fixing.patch import Patch
from memlens.fixing.plan import Plan
from memlens.fixing.source import is_sample
from memlens.fixing.writing import ChangedError, write_fix
from memlens.language.sentences import count, listed
from memlens.review import deciding
from memlens.ui.eval import fix_plan
from memlens.ui.eval.checks import MemoryNow
from memlens.ui.eval.state import REHEARSAL, Flow, FlowStep
from memlens.ui.eval.step3_edits import approved_plan
from memlens.ui.eval.step5_ask import BUILTIN, LIVE, OWN
from memlens.ui.frame import address, links
from memlens.ui.widgets import markup
from memlens.ui.widgets.markup import box, show


def write(flow: Flow, now: MemoryNow, bar: DeltaGenerator) -> None:
    if not (plan := approved_plan(flow, now)):
        return
    if plan.copies:
        explained = "Tries it on a copy of memory. Nothing of yours changes."
        bar.button("Rehearse it", help=explained, on_click=_rehearse, args=[flow])
    if plan.edits and plan.source and not plan.obstacles:
        # A late click must not write another plan than the one that it was aimed at.
        key = f"write {plan.name} {flow.changes} {flow.problem}"
        offer_to_write(plan, bar, "Write the fix", key, partial(_write, flow, plan))
    elif plan.edits and is_sample(plan.snapshot):
        st.info("A sample is never changed. Make a copy of it, and fix the copy.")
        bar.button("Make a copy to fix", type="primary", on_click=flow.outdate, args=["sample"])
    elif plan.edits:
        offer_download(plan, bar)
    elif plan.steps:
        st.info("Follow the steps below, then ask your assistant.")
        bar.button("Ask your assistant", type="primary", on_click=_ask_own, args=[flow])
    elif plan.to_approve:
        flow.next_button(bar, "Choose the edits", FlowStep.EDITS)
    elif plan.proposed:
        flow.next_button(bar, "Check the copies", FlowStep.COPIES)
    else:
        markup.caption("There is nothing to write.")
        flow.next_button(bar, "Ask in new chats", FlowStep.ASK)
    _losses(plan)
    _left_alone(plan)
    fix_plan.draw(plan)
    if plan.steps or (plan.edits and not (plan.source or is_sample(plan.snapshot))):
        links.link("import", "Afterwards, import it again. Your correction will be waiting here.")
    if flow.fix:
        with st.expander("What was written"):
            fix_plan.draw(flow.fix)


def offer_to_write(
    plan: Patch, bar: DeltaGenerator, title: str, key: str, confirmed: Callable[[], None]
) -> None:
    assert plan.source
    with bar.popover(title, type="primary", key=key):
        paths = listed([edit.path for edit in plan.edits])
        show(box("text", f"This changes {paths} in {plan.source.root}."))
        markup.caption("memlens keeps a backup, so you can undo it.")
        label = f"Yes, change {count(len(plan.edits), 'file')}"
        st.button(label, f"yes {key}", type="primary", on_click=confirmed)


def offer_download(plan: Patch, bar: DeltaGenerator) -> None:
    if plan.source or any(edit.brings_a_mask for edit in plan.edits):
        for obstacle in plan.obstacles:
            markup.warning(obstacle)
    paths = [edit.path for edit in plan.edits if paths_at_hand(plan) or not edit.needs_original]
    if not paths or any(edit.brings_a_mask for edit in plan.edits):
        return
    st.info(
        markup.literal(
            f"Download the corrected files, unzip them, and put them in place of {listed(paths)} "
            "in your assistant's folder. Keep the old ones as a backup."
        )
    )
    bar.download_button(
        "Download the files",
        partial(corrected_zip, plan),
        "corrected-files.zip",
        "application/zip",
        help=markup.literal(f"memlens cannot write them itself. {plan.obstacles[0]}"),
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )


def _losses(plan: Plan) -> None:
    lines = [
        box("text", f"{copy.memory.place}: " + " ".join(f"“{run}”" for run in lost))
        for copy in plan.copies
        if (lost := words_lost(plan.scenario.claim, copy))
    ]
    if lines:
        show(box("card high", "", box("heading", "These words would be lost"), *lines))


def _left_alone(plan: Plan) -> None:
    waiting = len(plan.to_approve)
    left = [
        count(number, *nouns)
        for number, nouns in (
            (waiting, ("copy with no accepted edit", "copies with no accepted edit")),
            (len(plan.proposed) - waiting, ("undecided entry", "undecided entries")),
        )
        if number
    ]
    if left:
        show(box("card open", f"Left unchanged: {listed(left)}."))


def _rehearse(flow: Flow) -> None:
    flow.go(FlowStep.ASK)
    flow.asked_of = REHEARSAL
    # Only a model can be asked in a rehearsal.
    if st.session_state.get(address.key_of("answerer")) in (OWN, LIVE):
        st.session_state[address.key_of("answerer")] = BUILTIN


def _ask_own(flow: Flow) -> None:
    """Go on to the person's own assistant. A model would get the export, which is unchanged."""
    flow.go(FlowStep.ASK)
    st.session_state[address.key_of("answerer")] = OWN


def _write(flow: Flow, plan: Plan) -> None:
    if flow.outdated:
        return
    flow.go(FlowStep.WRITE)
    try:
        write_fix(plan)
        flow.fix = plan
        flow.outdate("written")
        replay.remember_approvals(plan)
        deciding.note_fix(plan, flow.form.correction, flow.review)
    except ChangedError:
        flow.outdate("changed")
    except MemlensError as error:
        flow.problem = str(error)
