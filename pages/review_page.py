"""Review: audit a memory, decide about it and fix it; tidy up; and approve a guide."""

import streamlit as st

from memlens.ui.review import audit, guide, tidy
from memlens.ui.widgets.tabs import draw_tabs

SECTIONS = {
    "Review memories": audit.audit,
    "Tidy up": tidy.tidy,
    "A guide to working with me": guide.guide,
}

st.title("Review")
audit.add_styles()
draw_tabs(SECTIONS)
