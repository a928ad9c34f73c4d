"""Gives the questions to ask one's own assistant, and takes its replies."""

import streamlit as st

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.eval import Result, Scenario
from memlens.store.snapshot import Snapshot
from memlens.ui import kept_results, markup

_STEPS = """
1. Tell your assistant the correction, if you have not yet.
2. Ask each question **in a new chat of its own**, with memory switched on.
3. Paste each reply here.
"""


def recorded_form(scenario: Scenario, snapshot: Snapshot | None, checked: Result | None) -> None:
    st.markdown(_STEPS)
    replies = []
    for number, probe in enumerate(scenario.probes):
        question, reply = st.columns(2)
        with question:
            markup.caption(f"Question {number + 1}")
            st.code(probe.ask, language=None, wrap_lines=True)
            if probe.kind == "premise":
                markup.caption("Ask this last: your assistant may learn the old claim from it.")
        twins = [other.ask for other in scenario.probes[:number]].count(probe.ask)
        key = f"reply {twins} to {probe.ask} after {scenario.claim} {scenario.correction}"
        label = f"Its reply to question {number + 1}"
        replies.append([reply.text_area(label, key=key, persist_state="session")])
    from_file = _file(scenario)
    assistant = st.text_input(
        "Which assistant was it? (optional)", key="assistant", persist_state="session", width=360
    )
    counts_memory = _counts_memory(checked)
    if not st.button("Grade the replies", type="primary"):
        return
    if not from_file and not any(text.strip() for [text] in replies):
        st.info("Paste at least one reply first.")
        return
    # The replies show what the assistant really did, so no fix is tried on a copy.
    tested = evaluation.applied(scenario, "none") if counts_memory else scenario
    export = snapshot if counts_memory else None
    result = evaluation.grade_recorded(tested, from_file or replies, export, assistant.strip())
    kept_results.keep(scenario, [result])


def _counts_memory(checked: Result | None) -> bool:
    if not checked or checked.check.state == "unknown":
        return False
    return st.checkbox(
        "This export was made after I corrected it, so count its old copies too",
        checked.check.scenario.apply == "none",
        help="A right reply does not excuse an old copy that another wording would find.",
    )


def _file(scenario: Scenario) -> list[list[str]] | None:
    with st.expander("Use a file of replies instead"):
        blank = evaluation.blank_answers([scenario])
        st.download_button("Download the questions", blank, "answers.yaml", on_click="ignore")
        kinds = ["yaml", "yml", "json", "jsonl", "csv", "tsv", "txt", "md"]
        if not (file := st.file_uploader("The file, filled in", kinds, max_upload_size=50)):
            return None
        try:
            return evaluation.read_answers(file.getvalue(), file.name, [scenario])[0]
        except MemlensError as error:
            markup.error(str(error))
            return None
