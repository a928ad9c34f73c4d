"""Deciding about a claim, and the fix that follows from the decision."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

import streamlit as st

from memlens.review import deciding
from memlens.review.queue import Entry, suggestion
from memlens.review.reviews import DECISIONS, FIXING, REWORDING, Review
from memlens.review.storage import now
from memlens.review.verification import scenario_for
from memlens.store.snapshot import Snapshot
from memlens.ui import markup, work
from memlens.ui.fix import fix_panel
from memlens.ui.review.saving import saving
from memlens.ui.worked_out import worked_out

_MEANING = {
    "keep": "You confirm that it is true, as it is worded.",
    "narrow": "It is true, but of less than it says.",
    "correct": "It is wrong, or no longer true.",
    "forget": "It should not be remembered at all.",
    "ask": "It may be true. Your guide can tell the assistant to ask before relying on it.",
    "dismiss": "The finding is mistaken or does not matter. This does not confirm the claim.",
}


def choose(name: str) -> None:
    st.session_state["review"] = st.query_params["review"] = name


def save(change: Callable[[], Review]) -> None:
    with saving():
        choose(change().id)


def decision_form(snapshot: Snapshot, entry: Entry) -> None:
    review, today = entry.review, now().date()
    start, wording = suggestion(snapshot, entry)
    if review and review.decision:
        start, wording = review.decision, review.wording or wording
    key = f"{entry.id} {review and review.decided_at}"
    options = [one for one in DECISIONS if one != "dismiss" or entry.groups or one == start]
    decision = st.segmented_control(
        "What should happen to it?",
        options,
        default=start,
        format_func=DECISIONS.__getitem__,
        key=f"decision {key}",
    )
    if not decision:
        markup.caption("A decision changes no memory. You see and approve any fix afterwards.")
        return
    markup.caption(_MEANING[decision])
    with st.form(f"deciding {key} {decision}", border=False):
        typed, due = "", None
        if decision in REWORDING:
            typed = st.text_area("What should memory hold instead?", wording, "content") or ""
        if decision not in FIXING:
            later = review.due if review and review.due and review.due > today else None
            due = st.date_input(
                "Look at it again on (optional)",
                later or entry.suggested_due,
                min_value=today + timedelta(1),
                width=260,
            )
        label = "Save, and show the fix" if decision in FIXING else "Save the decision"
        if st.form_submit_button(label, type="primary"):
            save(lambda: deciding.decide(snapshot, [entry], decision, typed, due)[0])


def fix_section(snapshot: Snapshot, review: Review) -> None:
    key = f"replay of {review.id} {review.decided_at} {snapshot.name}"
    was_written = st.session_state.get(key, False)
    is_gone = not review.held and review.seen.imported_at > snapshot.manifest.imported_at
    if is_gone and key not in st.session_state:
        return
    st.subheader("The fix")
    inputs = (snapshot.manifest.analysis, review.id, review.decided_at)
    scenario = worked_out("Drafting the test", inputs, lambda _: scenario_for(snapshot, review))
    # Noted first: the replay imports the claim as gone, and a rerun can cut the panel short.
    keep_open = partial(st.session_state.setdefault, key, False)
    is_written = fix_panel(snapshot, scenario, keep_open) if scenario else None
    if is_written in (None, was_written):
        return
    st.session_state[key] = is_written
    if was_written:
        work.start(key, "Importing the folder", partial(deciding.check_undone, snapshot, review))
    # The queue and the worksheet were drawn before the files changed.
    st.rerun()
