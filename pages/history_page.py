"""History: how memory changed, what it lost, and two snapshots compared."""

import streamlit as st

from memlens.reports.history.timeline import timeline
from memlens.store.inventory import inventory
from memlens.ui.frame import address
from memlens.ui.frame.work import cached
from memlens.ui.history.lost import what_was_lost
from memlens.ui.history.timeline import draw_timeline
from memlens.ui.history.two_snapshots import two_snapshots
from memlens.ui.widgets.empty import export_for, no_memories
from memlens.ui.widgets.tabs import draw_tabs

st.title("History")
snapshot = export_for("See when each memory came and went, and what was lost on the way.")
held = inventory(snapshot)


def over_time() -> None:
    if not held.memories:
        no_memories(snapshot, "there is no timeline")
        return
    owner = None
    if held.owners[1:]:
        owner = st.selectbox(
            "Whose memory",
            held.owners,
            None,
            placeholder="Everyone's",
            width=320,
            **address.held("owner"),
        )
    draw_timeline(cached(timeline, "Building the timeline")(snapshot, owner))


draw_tabs(
    {
        "Timeline": over_time,
        "What was lost": lambda: what_was_lost(snapshot),
        "Two snapshots": lambda: two_snapshots(snapshot),
    }
)
