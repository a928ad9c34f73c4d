"""History: how memory changed."""

import streamlit as st

from memlens.ui import session

st.title("History")
st.dataframe(session.current().sql("SELECT time, action, text FROM writes ORDER BY time"))
