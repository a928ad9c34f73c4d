"""Dreaming: what the assistant does to its memory in the background."""

import streamlit as st

from memlens.reports.dreaming.funnel import funnel
from memlens.reports.dreaming.reflections import reflections
from memlens.store.snapshot import Snapshot
from memlens.ui.context.dream_funnel import draw_funnel
from memlens.ui.context.dream_reflections import draw_reflections
from memlens.ui.frame.work import cached


def dreaming(snapshot: Snapshot) -> None:
    query = "SELECT owner FROM dreams UNION SELECT owner FROM candidates ORDER BY owner"
    owners = [row["owner"] for row in snapshot.rows(query) if row["owner"]]
    owner = st.selectbox("Whose dreams", owners, width=320) if owners[1:] else None
    weighed = cached(funnel, "Reading the scores")(snapshot, owner)
    reflected = cached(reflections, "Reading the dreams")(snapshot, owner)
    if not (weighed or reflected):
        st.info(
            "This export holds no trace of dreaming: the background runs in which some assistants "
            "reflect on their notes and promote them to lasting memory. If yours has them, import "
            "its whole folder again, hidden files included."
        )
    if weighed:
        draw_funnel(weighed)
    if reflected:
        draw_reflections(reflected)
