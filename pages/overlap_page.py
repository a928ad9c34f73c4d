"""Overlap: which views hold the same statements."""

import streamlit as st

from memlens.language.sentences import count, shorten
from memlens.memories import inventory
from memlens.reports import overlap
from memlens.ui import charts, links, markup, session
from memlens.ui.empty import no_memories
from memlens.ui.memory_panel import copy_list
from memlens.ui.paging import paged

PAGE_SIZE = 10

st.title("Overlap")
snapshot = session.current()
held = inventory(snapshot)
if held.owners[1:]:
    owner = st.selectbox("Whose memory", held.owners, None, placeholder="Everyone's", width=320)
    held = held.of_owner(owner) if owner else held
statements = overlap.statements(held)
if not statements:
    no_memories(snapshot, "there is nothing to compare")
    st.stop()

shared = overlap.matrix(held, statements)
views = list(shared.index)
repeated = [statement for statement in statements if statement.copies[1:]]


def choose(cell: list[str]) -> None:
    st.session_state["first view"], st.session_state["second view"] = cell


def statement_list(found: list[overlap.Statement]) -> None:
    shown = st.container(gap="xsmall")
    for statement in paged(found, PAGE_SIZE):
        first = statement.copies[0]
        label = f"**{statement.tally}** · {markup.literal(shorten(first.statement, 140))}"
        with shown.expander(label):
            copy_list(held, statement.copies)
            links.link("provenance", "See its lineage", memory=first.id)


st.write(
    f"{count(len(statements), 'distinct statement')}, of which {len(repeated):,} "
    f"{'is' if len(repeated) == 1 else 'are'} stored more than once. Copies of one source are one "
    "piece of evidence, and a correction has to reach them all."
)
picked = [st.session_state.get(key) for key in ("first view", "second view")]
picked = [view for view in picked if view in views]
cell = (str(picked[0]), str(picked[-1])) if picked else None
chart, listing = st.columns([6, 5], gap="medium")
with chart:
    charts.draw(charts.heat_map(shared, cell), f"overlap {cell}", choose)
    markup.caption(
        "Each cell counts the statements that two places share; the diagonal counts those that "
        "only one holds. Click a cell to see them."
    )
with listing:
    left, right = st.columns(2)
    left.selectbox("Kept in", views, None, key="first view", placeholder="Anywhere")
    right.selectbox("And also in", views, None, key="second view", placeholder="Nowhere else")
    found = overlap.in_cell(statements, *cell) if cell else repeated
    title = charts.cell_title(*cell) if cell else "Stored more than once"
    st.subheader(markup.literal(f"{title} ({len(found):,})"), anchor=False)
    statement_list(found)
    if not found:
        markup.caption("None were found.")
