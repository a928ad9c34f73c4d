"""Opens the flow from a link: to a memory, a finding, a review or a scenario."""

import streamlit as st

from memlens import eval as evaluation
from memlens.analysis.copies.search import subject_of
from memlens.eval import Offer
from memlens.records import Claim
from memlens.reports.counts import correction_finding
from memlens.reports.findings import Problem, problems
from memlens.review.queue import queue
from memlens.review.reviews import FIXING
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.ui.eval import state
from memlens.ui.eval.state import Flow, FlowStep


def linked_flow(snapshot: Snapshot | None) -> Flow:
    """The flow that the address links to, or else the one that was open."""
    memory, finding, review, scenario = (
        st.query_params.pop(name, "") for name in ("correct", "finding", "review", "scenario")
    )
    if scenario:
        offers = (
            ready for ready in evaluation.offers(snapshot)[0] if ready.scenario.id == scenario
        )
        if offer := next(offers, None):
            return from_offer(offer, snapshot)
    if snapshot and review and (flow := _from_review(snapshot, review)):
        return flow
    if snapshot and finding:
        for problem in (problem for problem in problems(snapshot) if problem.id == finding):
            return _from_finding(snapshot, problem)
    if snapshot and (wrong := inventory(snapshot).by_id.get(memory)):
        corrected = correction_finding(snapshot, wrong)
        return _from_finding(snapshot, corrected) if corrected else _begin(snapshot, wrong, None)
    return state.current()


def from_offer(offer: Offer, snapshot: Snapshot | None) -> Flow:
    # A later memory that disagrees is only a guess at the correction, so it is read first.
    step = FlowStep.SAY if offer.source == "likely" else FlowStep.COPIES
    flow = state.begin(offer.scenario.model_dump(), step)
    flow.form.saved_as = {offer.scenario.id} if offer.source == "saved" else set()
    flow.form.redraft(snapshot)
    return flow


def _from_finding(snapshot: Snapshot, problem: Problem) -> Flow:
    old, correction = evaluation.correction_of(snapshot, problem)
    return _begin(snapshot, old, correction, is_recorded=correction is not None)


def _from_review(snapshot: Snapshot, name: str) -> Flow | None:
    entry = next((entry for entry in queue(snapshot) if entry.id == name), None)
    if not (entry and (review := entry.review) and review.decision in FIXING):
        return None
    if flow := state.resumed(review.id, review.wording):
        return flow
    # Once its own entry is gone, the same words about someone else must not take its place.
    if not entry.case or subject_of(snapshot, entry.case.memory) != review.about:
        start = {"claim": review.claim, "correction": review.wording, "forget": not review.wording}
        flow = state.begin(start | {"about": review.about}, FlowStep.COPIES)
    elif corrected := correction_finding(snapshot, entry.case.memory):
        old = evaluation.correction_of(snapshot, corrected)[0]
        flow = _begin(snapshot, old, review.wording, is_recorded=True)
    else:
        flow = _begin(snapshot, entry.case.memory, review.wording)
    flow.review = review.id
    return flow


def _begin(
    snapshot: Snapshot, wrong: Claim, correction: str | None, is_recorded: bool = False
) -> Flow:
    """Start a flow. An empty correction means forgetting; None, that it is yet to be typed."""
    owner = wrong.owner if inventory(snapshot).owners[1:] else None
    start = {"claim": wrong.text, "correction": correction, "forget": correction == ""}
    # A sample's own questions are better than drafted ones.
    for offer in evaluation.offers(snapshot)[0]:
        scenario = offer.scenario
        is_same = (scenario.claim, scenario.correction or "") == (wrong.text, correction)
        if is_same and offer.source == "sample":
            start |= scenario.model_dump(include={"id", "probes"})
            break
    start |= {"owner": owner, "about": None if is_recorded else subject_of(snapshot, wrong)}
    flow = state.begin(start, FlowStep.SAY if correction is None else FlowStep.COPIES)
    # A recorded correction's copies are its finding's, and the corrected memory is seldom one.
    flow.memory = wrong if wrong.is_held and not is_recorded else None
    if flow.form.is_complete:
        flow.form.redraft(snapshot)
    return flow
