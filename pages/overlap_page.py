"""Overlap: which views hold the same statements."""

import streamlit as st

from memlens.language.sentences import count, shorten
from memlens.reports.overlap import StatementCopies, in_cell, overlap
from memlens.store.inventory import MOST_VIEWS, inventory
from memlens.ui.frame import links
from memlens.ui.frame.work import cached
from memlens.ui.overlap.heat_map import cell_title, heat_map
from memlens.ui.widgets import charts, markup
from memlens.ui.widgets.copies import copy_list
from memlens.ui.widgets.empty import export_for, no_memories
from memlens.ui.widgets.listing import paged

PAGE_SIZE = 10
COPIES_SHOWN = 6

st.title("Overlap")
snapshot = export_for("See which statements are stored in several places, and where.")
owners, owner = inventory(snapshot).owners, None
if owners[1:]:
    owner = st.selectbox("Whose memory", owners, None, placeholder="Everyone's", width=320)
held, statements, shared = cached(overlap, "Counting the copies")(snapshot, owner)
if not statements:
    no_memories(snapshot, "there is nothing to compare")
    st.stop()

views = list(shared)
repeated = [statement for statement in statements if len(statement.copies) > 1]


def choose(cell: list[str]) -> None:
    st.session_state["first view"], st.session_state["second view"] = cell


def statement_list(title: str, listed: list[StatementCopies]) -> None:
    st.subheader(markup.literal(f"{title} ({len(listed):,})"), anchor=False)
    if not listed:
        markup.caption("None were found.")
    else:
        markup.caption("Every alike entry is counted here, also those that are only history.")
    shown = st.container(gap="xsmall")
    for statement in paged(listed, PAGE_SIZE):
        first = statement.copies[0]
        label = f"**{statement.tally}** · {markup.literal(shorten(first.statement, 140))}"
        with shown.expander(label):
            copy_list(held, statement.copies, COPIES_SHOWN)
            links.link("provenance", "See its lineage", memory=first.id)


def between_places() -> None:
    picked = [st.session_state.get(key) for key in ("first view", "second view")]
    picked = [view for view in picked if view in views]
    cell = (str(picked[0]), str(picked[-1])) if picked else None
    chart, listing = st.columns([6, 5], gap="medium")
    with chart:
        charts.draw(heat_map(shared, cell), f"overlap {cell}", choose)
        largest = f" The {MOST_VIEWS} largest places are drawn." * (len(held.titles) > MOST_VIEWS)
        markup.caption(
            "Each cell counts the statements that two places share; the diagonal counts those "
            f"that only one holds. Click a cell to see them.{largest}"
        )
    with listing:
        left, right = st.columns(2)
        left.selectbox("Kept in", views, None, key="first view", placeholder="Anywhere")
        unset = "Nowhere else" if picked else "Anywhere else"
        right.selectbox("And also in", views, None, key="second view", placeholder=unset)
        if cell:
            statement_list(cell_title(*cell), in_cell(statements, *cell))
        else:
            statement_list("Stored more than once", repeated)


st.write(
    f"{count(len(statements), 'distinct statement')}, of which {len(repeated):,} "
    f"{'is' if len(repeated) == 1 else 'are'} stored more than once. Copies of one source are one "
    "piece of evidence, and a correction has to reach them all."
)
if views[1:]:
    between_places()
else:
    markup.caption(f"All of them are kept in one place: {views[0]}.")
    statement_list("Stored more than once", repeated)
