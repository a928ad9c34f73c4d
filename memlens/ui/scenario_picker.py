"""Choosing a scenario to start from, and saving it."""

import streamlit as st

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.eval import Offer, Scenario, wording
from memlens.language.sentences import shorten
from memlens.memories import inventory
from memlens.records import stable_id
from memlens.store.snapshot import Snapshot
from memlens.ui import markup
from memlens.ui.scenario_form import Form, form_for

NEW, UPLOAD = "A new correction", "Open a scenario file"
_SOURCE = {
    "saved": "saved by you",
    "sample": "comes with the sample",
    "export": "corrected in this export",
    "likely": "a later memory disagrees",
}


def pick_scenario(snapshot: Snapshot | None) -> Form | None:
    offers, unreadable = evaluation.offers(snapshot)
    for problem in unreadable:
        markup.warning(problem)
    offered: dict[str, Offer] = {}
    for offer in offers:
        title = _title(offer, snapshot)
        offered[f"{title} {len(offered) + 1}" if title in offered else title] = offer
    export = snapshot.name if snapshot else ""
    options, key = [*offered, NEW, UPLOAD], f"scenario of {export}"
    _follow_link(key, offered, snapshot)
    choice = st.selectbox("The correction to test", options, key=key, persist_state="session")
    st.query_params["scenario"] = offered[choice].scenario.id if choice in offered else ""
    if choice in offered:
        scenario = offered[choice].scenario
        # A saved scenario can change under one title.
        name = stable_id(offered[choice].source, export, scenario)
        return form_for(name, scenario.model_dump(), offered[choice].source == "saved")
    if choice == UPLOAD:
        if not (file := st.file_uploader("A scenario in YAML", ["yaml", "yml"], max_upload_size=1)):
            return None
        scenario = evaluation.read_scenario(file.getvalue(), file.name)
        return form_for(f"{export} {file.file_id}", scenario.model_dump())
    start = st.session_state.get(f"{key} correcting", {})
    apply = "every-copy" if snapshot else "none"
    return form_for(f"{export} {NEW} {start}", start | {"apply": apply})


def save_buttons(form: Form, scenario: Scenario) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        explained = "Keeps it in the list above, to run again on your next export."
        if st.button("Save this test", icon=":material/bookmark:", help=explained):
            try:
                evaluation.save_scenario(scenario, replace=scenario.id in form.saved_as)
            except MemlensError as error:
                markup.error(f"{error} Its name is under “More options”.")
            else:
                form.saved_as.add(scenario.id)
                st.toast("Saved. It is now in the list of corrections to test.")
        st.download_button(
            "Download as YAML",
            scenario.to_yaml(),
            "scenario.yaml",
            help="For `memlens eval`, as in an automated check.",
            on_click="ignore",
            type="tertiary",
        )


def _title(offer: Offer, snapshot: Snapshot | None) -> str:
    scenario = evaluation.masked_scenario(offer.scenario, snapshot)
    change = "forget it" if scenario.forgets else shorten(scenario.correction or "", 50)
    tried = [wording.APPLY_TITLES[scenario.apply].lower()] if scenario.apply != "none" else []
    saved = [scenario.id] if offer.source == "saved" else []
    notes = ", ".join([*saved, *tried, _SOURCE[offer.source]])
    return f"{shorten(scenario.claim, 50)} → {change} ({notes})"


def _follow_link(key: str, offered: dict[str, Offer], snapshot: Snapshot | None) -> None:
    """A memory's “This is wrong” outranks the last choice; a scenario's name fills in for one."""
    scenarios = {title: offer.scenario for title, offer in offered.items()}
    wrong = st.query_params.pop("correct", "")
    if snapshot and (memory := (held := inventory(snapshot)).by_id.get(wrong)):
        wordings = {copy.text for copy in held.clusters[memory.cluster]}
        ready = (
            title for title, s in scenarios.items() if s.claim in wordings and s.apply == "none"
        )
        owner = memory.owner if held.owners[1:] else None
        st.session_state[key] = next(ready, NEW)
        st.session_state[f"{key} correcting"] = {"claim": memory.text, "owner": owner}
    elif st.session_state.get(key) not in (*offered, NEW, UPLOAD):
        linked = (
            title for title, s in scenarios.items() if s.id == st.query_params.get("scenario")
        )
        st.session_state[key] = next(linked, next(iter(offered), NEW))
