"""Eval: correct a memory and test that, look back at earlier runs, and run the standard suite."""

import streamlit as st

from memlens.ui.eval import past_runs, report, suite
from memlens.ui.eval.correct import correct
from memlens.ui.widgets.tabs import draw_tabs

SECTIONS = {
    "Correct a memory": correct,
    past_runs.TITLE: past_runs.past_runs,
    suite.TITLE: suite.standard_suite,
}

st.title("Eval")
report.add_styles()
draw_tabs(SECTIONS)
