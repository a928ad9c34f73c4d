"""Asks what an export leaves unclear."""

from functools import partial

import streamlit as st

from memlens.importing.choosing import answer
from memlens.records import Choice
from memlens.runtime.progress import Progress
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import importing
from memlens.ui.widgets import markup

MOST_IN_A_ROW = 8


def open_questions(snapshot: Snapshot) -> None:
    for choice in snapshot.choices():
        if not choice.is_answered:
            _form(snapshot, choice, "Until you answer, this is a guess.")


def settled_questions(snapshot: Snapshot) -> None:
    if settled := [choice for choice in snapshot.choices() if choice.is_answered]:
        with st.expander("What you chose for this export"):
            for choice in settled:
                _form(snapshot, choice, "The export is read again if you change this.")


def _form(snapshot: Snapshot, choice: Choice, remark: str) -> None:
    offered = choice.offered
    with st.form(choice.id):
        option = st.radio(
            markup.literal(choice.question),
            offered,
            index=offered.index(choice.chosen),
            format_func=markup.literal,
            horizontal=len(offered) <= MOST_IN_A_ROW,
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            is_sent = st.form_submit_button("Use this", type="primary")
            markup.caption(remark)
    if is_sent:
        importing.change(snapshot, "Reading the export again", partial(_answer, choice, option))


def _answer(choice: Choice, option: str, snapshot: Snapshot, progress: Progress) -> None:
    answer(snapshot, choice, option, progress)
