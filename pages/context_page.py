"""Context: what a fresh session is given, what a question adds, and what past answers had."""

import streamlit as st

from memlens.errors import MemlensError
from memlens.ui import markup, session
from memlens.ui.context.controls import chosen_session, whose
from memlens.ui.context.past import past_answers
from memlens.ui.context.question import question_panel
from memlens.ui.context.start import start_panel
from memlens.ui.dreaming import dreaming

st.title("Context")
snapshot = session.current()
st.write("A fact can be in a memory file and still never reach an answer. See what does, and why.")
possible = whose(snapshot)
fresh, past, dreams = st.tabs(
    ["A fresh session", "Past answers", "Dreaming"], key="context tab", on_change="rerun"
)
if fresh.open:
    with fresh:
        try:
            builder = chosen_session(snapshot, possible)
        except MemlensError as error:
            markup.error(str(error))
            st.stop()
        question_panel(snapshot, builder)
        start_panel(snapshot, builder)
if past.open:
    with past:
        past_answers(snapshot, possible.owner)
if dreams.open:
    with dreams:
        dreaming(snapshot)
