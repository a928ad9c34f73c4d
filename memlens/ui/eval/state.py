"""How far the person has got with one correction."""

from copy import copy, deepcopy
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Literal
from uuid import uuid4

import streamlit as st
from streamlit import runtime
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

from memlens.eval import Result
from memlens.fixing.plan import Plan
from memlens.records import Claim
from memlens.review.imports import Sighting
from memlens.runtime import home
from memlens.ui.eval.form import Fields, ScenarioForm

MOST_KEPT = 50
REHEARSAL = "Rehearsal: your edits, on a copy"
ImportReason = Literal["written", "undone", "changed", "sample"]
# An entry's file, what it stands under, and its words. Unlike its line, they outlast a new import.
EntryKey = tuple[str, tuple[str, ...], str]


class FlowStep(IntEnum):
    SAY = 1
    COPIES = 2
    EDITS = 3
    WRITE = 4
    ASK = 5


@dataclass(eq=False)
class Flow:
    form: ScenarioForm
    step: FlowStep = FlowStep.SAY
    # The step that the address last named, and the browser tab that has the flow open.
    addressed: FlowStep | None = None
    tab: str = ""
    # The export that it was last drawn for.
    seen: Sighting | None = None
    # The memory that it started from, until that has been counted as a copy.
    memory: Claim | None = None
    review: str | None = None
    # The claim and correction that `sure` and `edits` are about.
    about: tuple[str, str] = ("", "")
    # By id, whether each entry was a sure copy when it was first listed, in the order of the list.
    sure: dict[str, bool] = field(default_factory=dict)
    # What each entry is to say: nothing, if it is removed. None if the person skipped it.
    edits: dict[EntryKey, str | None] = field(default_factory=dict)
    # Wordings that are typed, and not yet accepted.
    drafts: dict[EntryKey, str] = field(default_factory=dict)
    fix: Plan | None = None
    # Why the folder has to be imported again, and how often that has happened.
    outdated: ImportReason | None = None
    changes: int = 0
    # The name of the export from before the correction.
    before: str | None = None
    # Which memory the questions are put to.
    asked_of: str = ""
    # The last run, with the name of what it tested; and how many were started.
    answers: tuple[str, list[Result]] = ("", [])
    runs: int = 0
    # What has just happened. It is shown until the step changes.
    notice: str = ""
    problem: str = ""

    @property
    def key(self) -> str:
        return self.form.key

    def go(self, step: FlowStep) -> None:
        self.step, self.notice, self.problem = step, "", ""

    def follow_address(self) -> None:
        """Go to the step that Back or a link has put in the address. A click outranks it."""
        linked = FlowStep.__members__.get(st.query_params.get("step", "").upper())
        if linked and linked != self.step == self.addressed:
            self.go(linked)

    def note_step(self) -> None:
        self.addressed = self.step
        if st.query_params.get("step") != (name := self.step.name.lower()):
            st.query_params["step"] = name

    def twin(self) -> "Flow":
        """The same correction, to go on with apart from this one."""
        twin = copy(self)
        twin.form = deepcopy(self.form)
        twin.form.key = uuid4().hex[:12]
        twin.sure, twin.edits, twin.drafts = dict(self.sure), dict(self.edits), dict(self.drafts)
        twin.notice = twin.problem = ""
        return twin

    def outdate(self, why: ImportReason) -> None:
        self.outdated, self.changes, self.problem = why, self.changes + 1, ""

    def next_button(
        self, bar: DeltaGenerator, label: str, step: FlowStep, main: bool = True
    ) -> None:
        bar.button(
            label,
            key=f"next {self.step} {step}",
            type="primary" if main else "secondary",
            icon=":material/arrow_forward:",
            icon_position="right",
            on_click=self.go,
            args=[step],
        )


# Kept by the server, so that a reload finds a flow again, and what was typed stays off the disk.
_FLOWS: dict[Path, dict[str, Flow]] = {}


def current() -> Flow:
    """The flow in the address, or else this tab's last one."""
    names = (st.query_params.get("flow"), st.session_state.get("flow"))
    flow = next((_kept()[name] for name in names if name in _kept()), None)
    if flow:
        flow = _opened(flow)
        flow.follow_address()
        return flow
    flow = begin({})
    if names[0]:
        flow.problem = "That correction has been closed. What you decided and wrote is kept."
    return flow


def resumed(review: str, wording: str) -> Flow | None:
    """The last flow for a review's decision, so that its edits need not be made again."""
    flows = [
        f for f in list(_kept().values()) if (f.review, f.form.correction) == (review, wording)
    ]
    flows.sort(key=lambda flow: flow.tab == _tab())
    return _opened(flows[-1]) if flows else None


def begin(start: Fields, step: FlowStep = FlowStep.SAY) -> Flow:
    st.query_params.pop("missed", None)
    return _shown(Flow(ScenarioForm.of(start), step))


def _opened(flow: Flow) -> Flow:
    """The flow, or its twin if another browser tab has it. After a reload, that tab is gone."""
    is_anothers = flow.tab != _tab() and runtime.exists()
    is_in_use = is_anothers and runtime.get_instance().is_active_session(flow.tab)
    return _shown(flow.twin() if is_in_use else flow)


def _tab() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def _shown(flow: Flow) -> Flow:
    kept = _kept()
    kept[flow.key] = kept.pop(flow.key, flow)
    for old in list(kept)[:-MOST_KEPT]:
        kept.pop(old, None)
    st.session_state["flow"], flow.tab = flow.key, _tab()
    if st.query_params.get("flow") != flow.key:
        st.query_params["flow"] = flow.key
    return flow


def shown_run(name: str) -> Result | None:
    """The run as a flow holds it, so that a grade that is changed elsewhere shows there too."""
    results = (result for flow in list(_kept().values()) for result in flow.answers[1])
    return next((result for result in results if result.run == name), None)


def drop_flows(export: str) -> None:
    """Forget the flows that quote an export, which must not outlive it."""
    for key, flow in list(_kept().items()):
        if export in (flow.before, flow.seen and flow.seen.export):
            _kept().pop(key, None)


def _kept() -> dict[str, Flow]:
    return _FLOWS.setdefault(home.folder("scratch"), {})
