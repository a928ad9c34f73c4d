"""Review: audit a memory, decide about it and fix it; and approve a guide."""

import streamlit as st

from memlens.ui.review import audit, guide

SECTIONS = {"Review memories": audit.audit, "A guide to working with me": guide.guide}

st.title("Review")
audit.add_styles()
tabs = st.tabs(list(SECTIONS), key="review section", on_change="rerun")
for tab, draw in zip(tabs, SECTIONS.values(), strict=True):
    if tab.open:
        with tab:
            draw()
