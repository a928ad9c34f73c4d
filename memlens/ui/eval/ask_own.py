"""Gives the questions to ask one's own assistant, and takes its replies."""

from dataclasses import replace

import streamlit as st

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.eval import Result, Scenario
from memlens.reading.decode import encoding_notices
from memlens.records import stable_id
from memlens.runtime.progress import Progress
from memlens.store.snapshot import Snapshot
from memlens.ui.eval.running import PlannedRun
from memlens.ui.frame import address
from memlens.ui.widgets import markup


def pasted_run(scenario: Scenario, snapshot: Snapshot | None, checked: Result | None) -> PlannedRun:
    st.markdown("Correct your assistant, then ask it each question **in a new chat of its own**.")
    replies = []
    for number, probe in enumerate(scenario.probes):
        question, reply = st.columns(2)
        with question:
            st.code(probe.ask, language=None, wrap_lines=True)
            if probe.kind == "premise":
                markup.caption("Ask this last: your assistant may learn the old claim from it.")
        twins = [other.ask for other in scenario.probes[:number]].count(probe.ask)
        text = reply.text_area(
            f"Its reply to question {number + 1}",
            height=68,
            key=address.private(_name("reply", scenario, probe.ask, twins)),
            placeholder="Paste its reply",
            label_visibility="collapsed",
            persist_state="session",
        )
        replies.append([text])
    counted = checked if checked and _counts_memory(checked) else None
    with st.expander("Name the assistant, or use a file of replies"):
        assistant = st.text_input("Which assistant", key=address.private("assistant"))
        pasted = _file(scenario) or replies

    def grade(_progress: Progress) -> list[Result]:
        if not any(text.strip() for texts in pasted for text in texts):
            raise MemlensError("Paste at least one reply first.")
        export = snapshot if counted else None
        result = evaluation.grade_recorded(scenario, pasted, export, assistant.strip())
        # The flow's own check knows the export from before the fix.
        return [
            replace(result, check=counted.check, earlier=counted.earlier) if counted else result
        ]

    return PlannedRun("Grade the replies", "Grading the replies", grade)


def _counts_memory(checked: Result) -> bool:
    if checked.check.state in ("unknown", "clean"):
        return checked.check.state == "clean"
    return not st.checkbox(
        "I corrected it after this export was made, so judge the replies alone",
        help="Otherwise a right reply does not excuse an old copy in the export.",
        **address.held(_name("alone", checked.check.scenario, checked.snapshot)),
    )


def _name(field: str, scenario: Scenario, *about: object) -> str:
    """A field's name in the address, so that what it holds is not taken for another correction."""
    return stable_id(field, scenario.claim, scenario.correction, *about)


def _file(scenario: Scenario) -> list[list[str]] | None:
    blank = evaluation.blank_answers([scenario])
    st.download_button("Download the questions", blank, "answers.yaml", on_click="ignore")
    kinds = ["yaml", "yml", "json", "jsonl", "csv", "tsv", "txt", "md"]
    if not (file := st.file_uploader("The file, filled in", kinds, max_upload_size=50)):
        return None
    try:
        replies = evaluation.read_answers(file.getvalue(), file.name, [scenario])[0]
        for notice in encoding_notices(file.getvalue(), file.name):
            markup.warning(notice)
        return replies
    except MemlensError as error:
        markup.error(str(error))
        return None
