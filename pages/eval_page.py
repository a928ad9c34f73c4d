"""Eval: test a correction, look back at earlier tests, and run the standard suite."""

import streamlit as st

from memlens.ui import correction_test, eval_report, past_runs, suite
from memlens.ui.tabs import draw_tabs

SECTIONS = {
    "Test a correction": correction_test.correction_test,
    "Past runs": past_runs.past_runs,
    suite.TITLE: suite.standard_suite,
}

st.title("Eval")
st.write("You corrected your assistant, or mean to. Will the next chat get it right?")
eval_report.add_styles()
if (linked := st.query_params.pop("section", None)) in SECTIONS:
    st.session_state["eval section"] = linked
draw_tabs(SECTIONS, "eval section")
