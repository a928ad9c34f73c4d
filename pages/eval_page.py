"""Eval: test a correction, look back at earlier tests, and run the standard suite."""

import streamlit as st

from memlens.ui import correction_test, eval_report, past_runs, suite

SECTIONS = {
    "Test a correction": correction_test.correction_test,
    "Past runs": past_runs.past_runs,
    "Standard suite": suite.standard_suite,
}

st.title("Eval")
st.write("You corrected your assistant, or mean to. Will the next chat get it right?")
eval_report.add_styles()
tabs = st.tabs(list(SECTIONS), key="eval section", on_change="rerun")
for tab, draw in zip(tabs, SECTIONS.values(), strict=True):
    if tab.open:
        with tab:
            draw()
