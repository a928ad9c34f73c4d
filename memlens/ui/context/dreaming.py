"""Dreaming: what the assistant does to its memory in the background."""

import streamlit as st

from memlens.language.sentences import listed
from memlens.reports.dreaming.funnel import funnel
from memlens.reports.dreaming.reflections import reflections
from memlens.store.snapshot import Snapshot
from memlens.ui.context.dream_funnel import draw_funnel
from memlens.ui.context.dream_reflections import draw_reflections
from memlens.ui.frame.work import cached
from memlens.ui.widgets import markup
from memlens.ui.widgets.model_offer import with_offer


def dreaming(snapshot: Snapshot, owner: str | None = None) -> None:
    weighed = cached(funnel, "Reading the scores")(snapshot, owner)
    reflected, offer = with_offer(
        reflections,
        "Reading the dreams",
        snapshot,
        owner,
        models_would="find more sources and corrections",
        uses_analysis=True,
    )
    if weighed:
        draw_funnel(weighed)
    if reflected:
        draw_reflections(reflected, offer)
    if weighed or reflected:
        return
    query = "SELECT owner FROM dreams UNION SELECT owner FROM candidates ORDER BY owner"
    if others := [row["owner"] for row in snapshot.rows(query) if row["owner"]]:
        st.info(markup.literal(f"This memory shows no dreaming. Pick {listed(others)} above."))
    else:
        st.info(
            "Some assistants rework their memory in the background, and call it dreaming. This "
            "export holds no trace of dreaming. If yours does it, import its hidden files too."
        )
