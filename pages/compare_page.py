"""Compare: vendors' designs, imported exports, two assistants, and shared memory."""

from functools import partial

import streamlit as st

from memlens.store import catalog
from memlens.ui.compare import exports, parts, shared_memory, two_assistants, vendors
from memlens.ui.widgets.tabs import draw_tabs

SECTIONS = {
    "Vendors": vendors.draw,
    "Your exports": exports.draw,
    "Two assistants": two_assistants.draw,
    "Shared memory": shared_memory.draw,
}

st.title("Compare")
parts.add_styles()
chosen = st.session_state.get("export")
imported = sorted(catalog.list_exports(), key=lambda manifest: manifest.name != chosen)
draw_tabs({title: partial(draw, imported) for title, draw in SECTIONS.items()})
