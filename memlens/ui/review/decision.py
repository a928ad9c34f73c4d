"""Deciding about a claim. A decision that needs a fix goes on to the flow on Eval."""

from collections.abc import Callable
from datetime import timedelta

import streamlit as st

from memlens.review import deciding
from memlens.review.queue import QueueItem, suggestion
from memlens.review.reviews import DECISIONS, FIXING, REWORDING, Review
from memlens.review.storage import now
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import links
from memlens.ui.review.saving import saving
from memlens.ui.widgets import markup

_MEANING = {
    "keep": "You confirm that it is true, as it is worded.",
    "narrow": "It is true, but of less than it says.",
    "correct": "It is wrong, or no longer true.",
    "forget": "It should not be remembered at all.",
    "ask": "It may be true. Your guide can tell the assistant to ask before relying on it.",
    "dismiss": "The finding is mistaken or does not matter. The memory stays unconfirmed.",
}


def choose(name: str) -> None:
    st.session_state["review"] = st.query_params["review"] = name


def save(change: Callable[[], Review]) -> None:
    with saving():
        choose(change().id)


def decision_form(snapshot: Snapshot, entry: QueueItem) -> None:
    review, today = entry.review, now().date()
    start, wording = suggestion(snapshot, entry)
    if review and review.decision:
        start, wording = review.decision, review.wording or wording
    key = f"{entry.id} {review and review.decided_at}"
    options = [name for name in DECISIONS if name != "dismiss" or entry.groups or name == start]
    decision = st.segmented_control(
        "What should happen to it?",
        options,
        default=start,
        format_func=DECISIONS.__getitem__,
        key=f"decision {key}",
    )
    if not decision:
        markup.caption("Nothing in memory changes until you approve a fix.")
        return
    markup.caption(_MEANING[decision])
    with st.form(f"deciding {key} {decision}", border=False):
        typed, due = "", None
        if decision in REWORDING:
            typed = st.text_area("What should memory hold instead?", wording, 68) or ""
        if decision not in FIXING:
            later = review.due if review and review.due and review.due > today else None
            due = st.date_input(
                "Look at it again on (optional)",
                later or entry.suggested_due,
                min_value=today + timedelta(1),
                width=260,
            )
        label = "Save, and fix it" if decision in FIXING else "Save the decision"
        if st.form_submit_button(label, type="primary"):
            with saving():
                [saved] = deciding.decide(snapshot, [entry], decision, typed, due)
                choose(saved.id)
                if decision in FIXING:
                    links.go("eval", review=saved.id)
