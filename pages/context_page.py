"""Context: what a fresh session is given, what a question adds, and what past answers had."""

import streamlit as st

from memlens.ui.context.controls import chosen_session, whose
from memlens.ui.context.dreaming import dreaming
from memlens.ui.context.past import past_answers
from memlens.ui.context.question import question_panel
from memlens.ui.context.start import start_panel
from memlens.ui.frame import session
from memlens.ui.widgets.tabs import draw_tabs

st.title("Context")
st.write("A fact can be in a memory file and still never reach an answer. See what does, and why.")
snapshot = session.current()
possible = whose(snapshot)


def fresh_session() -> None:
    builder = chosen_session(snapshot, possible)
    question_panel(snapshot, builder)
    start_panel(snapshot, builder)


sections = {
    "A fresh session": fresh_session,
    "Past answers": lambda: past_answers(snapshot, possible.owner),
    "Dreaming": lambda: dreaming(snapshot),
}
draw_tabs(sections)
