"""Context: what a fresh session is given, what a question adds, and what past answers had."""

import streamlit as st

from memlens.language.sentences import listed
from memlens.ui.context.controls import chosen_session, supposed, whose
from memlens.ui.context.dreaming import dreaming
from memlens.ui.context.past import past_answers
from memlens.ui.context.question import question_panel, typed_question
from memlens.ui.context.start import start_panel
from memlens.ui.widgets.empty import export_for
from memlens.ui.widgets.tabs import draw_tabs

st.title("Context")
snapshot = export_for("See which memories reach an answer, and why others do not.")
possible = whose(snapshot)


def fresh_session() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        question = typed_question()
        builder = chosen_session(snapshot, possible)
    if settings := supposed(builder.session):
        st.info(f"This supposes {listed(settings)}.")
    if question:
        question_panel(snapshot, builder, question)
    start_panel(snapshot, builder)


sections = {
    "A fresh session": fresh_session,
    "Past answers": lambda: past_answers(snapshot, possible.owner),
    "Dreaming": lambda: dreaming(snapshot, possible.owner if possible.owners[1:] else None),
}
draw_tabs(sections)
