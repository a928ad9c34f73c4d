"""Review: audit a memory, decide about it and fix it; and approve a guide."""

import streamlit as st

from memlens.ui.review import audit, guide
from memlens.ui.widgets.tabs import draw_tabs

SECTIONS = {"Review memories": audit.audit, "A guide to working with me": guide.guide}

st.title("Review")
audit.add_styles()
draw_tabs(SECTIONS, "review section")
