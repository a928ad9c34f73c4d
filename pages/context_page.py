"""Context: what a fresh session is given."""

import streamlit as st

from memlens.context import ContextBuilder
from memlens.memories import inventory
from memlens.ui import session

st.title("Context")
st.text(ContextBuilder(inventory(session.current()).memories).build().standing)
