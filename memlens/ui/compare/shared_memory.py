"""The tab for memory that several assistants or people write and receive."""

import pandas as pd
import streamlit as st

from memlens.language.sentences import count, shorten
from memlens.reports import labels
from memlens.reports.compare.sharing import Shared, sharing
from memlens.store.manifest import Manifest
from memlens.ui.compare.parts import ask_for, memory_cell, pair_table
from memlens.ui.frame import session
from memlens.ui.frame.work import cached
from memlens.ui.widgets import markup
from memlens.ui.widgets.listing import page_start
from memlens.ui.widgets.markup import Html, box

ROWS_ON_A_PAGE = 5_000


def draw(exports: list[Manifest]) -> None:
    if not exports:
        ask_for("an export")
        return
    shared = cached(sharing, "Reading who wrote what")(session.current())
    if not shared.memories:
        st.info(markup.literal(f"“{exports[0].name}” names no other writer or reader."))
        return
    conflicts = count(len(shared.conflicts), "conflict") if shared.conflicts else "No conflict"
    st.subheader(f"{conflicts} found between writers", anchor=False)
    pair_table(["One wrote", "Another wrote"], shared.conflicts, _written, "conflicts")
    st.subheader("Who writes and who reads", anchor=False)
    start = page_start(len(shared.memories), ROWS_ON_A_PAGE, "shared")
    shown = shared.memories[start : start + ROWS_ON_A_PAGE]
    rows = {
        "Memory": [shorten(row.memory.text, 300) for row in shown],
        "Filed under": [row.about for row in shown],
        "Written by": [row.writer for row in shown],
        "Read by": [row.receivers for row in shown],
    }
    st.dataframe(pd.DataFrame(rows), hide_index=True, placeholder="Not recorded")


def _written(shared: Shared) -> Html:
    who = f"{shared.writer or 'Writer not recorded'} · {labels.written(shared.memory)}"
    return box("", "", box("heading", who), memory_cell(shared.memory))
