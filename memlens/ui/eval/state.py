"""How far the person has got with one correction."""

from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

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
        return _shown(flow)
    flow = begin({})
    if names[0]:
        flow.problem = "That correction is no longer open. What you settled and wrote is kept."
    return flow


def begin(start: Fields, step: FlowStep = FlowStep.SAY) -> Flow:
    return _shown(Flow(ScenarioForm.of(start), step))


def _shown(flow: Flow) -> Flow:
    kept = _kept()
    kept[flow.key] = kept.pop(flow.key, flow)
    for old in list(kept)[:-MOST_KEPT]:
        kept.pop(old, None)
    st.session_state["flow"] = flow.key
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
