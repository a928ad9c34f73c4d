"""Step 1: the old claim, and what is true instead."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from memlens import eval as evaluation
from memlens.eval import Offer, wording
from memlens.language.sentences import shorten
from memlens.reading.decode import encoding_notices
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.ui.eval.start import from_offer
from memlens.ui.eval.state import Flow, FlowStep
from memlens.ui.frame import links
from memlens.ui.widgets import markup

_SOURCE = {
    "saved": "saved by you",
    "sample": "comes with the sample",
    "export": "corrected in this export",
    "likely": "a later memory disagrees",
}


def say(flow: Flow, snapshot: Snapshot | None, bar: DeltaGenerator) -> None:
    form = flow.form
    if snapshot:
        flow.next_button(bar, "Find the copies", FlowStep.COPIES)
    else:
        flow.next_button(bar, "Draft the questions", FlowStep.ASK)
    old, new = st.columns(2)
    with old:
        form.widget(st.text_input, "claim", "What it has wrong", placeholder="As it remembers it")
        if flow.memory:
            markup.caption(
                f"From {flow.memory.place}. If only part of it is wrong, keep just that part."
            )
        if form.fields.get("about") is not None:
            hint = "Empty it if the claim is about you."
            form.widget(st.text_input, "about", "Whom or what it is about", help=hint)
        if snapshot:
            _owner(flow, inventory(snapshot).owners)
    with new:
        form.widget(
            st.text_input,
            "correction",
            "What is true instead",
            placeholder="Your correction, as you would say it",
            disabled=form.fields["forget"],
        )
        form.widget(st.checkbox, "forget", "It should just be forgotten")
    if not snapshot:
        markup.caption("With no export you can still test your assistant, by pasting its replies.")
        links.link("import", "Import an export to find old copies in its memory too")
    st.space("small")
    _ready_made(flow, snapshot)


def _owner(flow: Flow, owners: list[str]) -> None:
    def changed() -> None:
        flow.form.fields["owner"] = st.session_state[key]

    key, owner = f"{flow.key} owner", flow.form.fields["owner"]
    if owners[1:]:
        at = owners.index(owner) if owner in owners else None
        st.selectbox(
            "Whose memory", owners, at, key=key, placeholder="The most affected", on_change=changed
        )


def _ready_made(flow: Flow, snapshot: Snapshot | None) -> None:
    offers, unreadable = evaluation.offers(snapshot)
    for problem in unreadable:
        markup.warning(problem)
    if offers:
        chosen = st.selectbox(
            "Or pick a correction",
            range(len(offers)),
            None,
            lambda number: markup.visible(_title(offers[number], snapshot)),
            key=f"{flow.key} offer",
            placeholder="Found in this export, or saved earlier",
        )
        if chosen is not None:
            from_offer(offers[chosen], snapshot)
            st.rerun()
    with st.expander("Open a test from a file", type="compact"):
        label, key = "A scenario in YAML", f"{flow.key} file"
        file = st.file_uploader(label, ["yaml", "yml"], key=key, max_upload_size=1)
    if file:
        from_offer(Offer(evaluation.read_scenario(file.getvalue(), file.name), "file"), snapshot)
        for notice in encoding_notices(file.getvalue(), file.name):
            st.toast(markup.literal(notice), duration="infinite")
        st.rerun()


def _title(offer: Offer, snapshot: Snapshot | None) -> str:
    scenario = evaluation.masked_scenario(offer.scenario, snapshot)
    change = "forget it" if scenario.forgets else shorten(scenario.correction or "", 50)
    tried = [wording.APPLY_TITLES[scenario.apply].lower()] if scenario.apply != "none" else []
    saved = [scenario.id] if offer.source == "saved" else []
    notes = ", ".join([*saved, *tried, _SOURCE[offer.source]])
    return f"{shorten(scenario.claim, 50)} → {change} ({notes})"
