"""What a judge can do in each step of a correction."""

from contextlib import suppress

import streamlit as st

from memlens.errors import MemlensError
from memlens.eval import Opinion, Result, Scenario, save_run, second_opinion
from memlens.records import Claim
from memlens.store.snapshot import Snapshot
from memlens.ui.eval.checks import MemoryNow
from memlens.ui.eval.state import Flow
from memlens.ui.widgets.judge_panel import choose_judge, consult
from memlens.ui.widgets.judge_switch import wants_judge
from memlens.ui.widgets.markup import box, show


def on_entries(
    flow: Flow, now: MemoryNow, entries: list[Claim], task: str
) -> dict[str | None, Opinion]:
    """Offer a judge for these entries. Returns its opinions by id, which decide nothing."""
    if not (entries and wants_judge(task)):
        return {}
    with st.container(border=True):
        if not (judge := choose_judge()):
            return {}
        about = flow.about, now.snapshot.manifest.analysis
        report = consult(judge, second_opinion.Copies(now.check, entries), task.capitalize(), about)
    return {opinion.claim: opinion for opinion in report.judgements} if report else {}


def on_answers(
    flow: Flow, scenario: Scenario, snapshot: Snapshot | None, results: list[Result]
) -> None:
    def store() -> None:
        for result in results:
            # The page already says of a run that it could not be saved.
            with suppress(MemlensError):
                save_run(result)

    if not wants_judge("draft questions and grade unclear replies"):
        return
    with st.container(border=True):
        if not (judge := choose_judge()):
            return
        grades = second_opinion.Grades(results)
        consult(judge, grades, "Grade the unclear replies", (flow.key, flow.runs), store)
        if grades.materials:
            return
        report = consult(
            judge, second_opinion.Questions(scenario, snapshot), "Draft questions", flow.about
        )
        asked = {probe["ask"] for probe in flow.form.probes.values()}
        for number, probe in enumerate(report.judgements if report else ()):
            if probe.ask in asked:
                continue
            sides = [f"Right: {text}" for text in probe.current] + [f"Wrong: {probe.stale[0]}"]
            details = " · ".join([f"Drafted by {judge.model}", *sides])
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                show(box("text", probe.ask), box("quiet", details))
                draft, key = [probe.model_dump()], f"judge's question {number}"
                st.button("Add it", key=key, on_click=flow.form.add, args=draft)
