"""Memories: search and filter them, open one, or query the tables."""

import streamlit as st

from memlens.aliases import explain
from memlens.language.sentences import count, shorten
from memlens.memories import Memory, inventory
from memlens.reports import labels
from memlens.reports.recheck import RECHECK
from memlens.reports.search import aliases_in, filter_memories, other_text
from memlens.ui import markup, session
from memlens.ui.markup import box, show
from memlens.ui.memory_panel import memory_panel
from memlens.ui.paging import paged
from memlens.ui.sql_box import sql_box

PAGE_SIZE = 40

st.title("Memories")
snapshot = session.current()
held = inventory(snapshot)


def filters() -> tuple[str, list[Memory]]:
    search, view, origin, reach, recheck = st.columns([3, 2, 2, 2, 2])
    query = search.text_input("Search", placeholder="Words, or a file's name")
    titles = list(dict.fromkeys(held.title(memory.view) for memory in held.memories))
    views = view.multiselect("Kept in", titles, placeholder="Anywhere")
    origins = origin.multiselect(
        "Origin", labels.ORIGIN, format_func=labels.ORIGIN.__getitem__, placeholder="Any"
    )
    reaches = reach.multiselect(
        "Reaches an answer", labels.REACH, format_func=labels.REACH.__getitem__, placeholder="Any"
    )
    rechecks = recheck.multiselect(
        "Needs a recheck",
        RECHECK,
        format_func=RECHECK.__getitem__,
        placeholder="Any",
        help="Facts that a live system can change, such as a version, a port or a price.",
    )
    earlier = st.toggle("Include replaced and removed memories")
    for alias in aliases_in(held, query):
        markup.caption(explain(alias))
    return query, filter_memories(held, query, views, origins, reaches, earlier, rechecks)


def memory_list(found: list[Memory], chosen: Memory) -> None:
    listing = st.container(
        height=660 if found[8:] else "content", gap="xsmall", key="memory-list", border=False
    )
    for memory in paged(found, PAGE_SIZE):
        state = [] if memory.status == "current" else [labels.STATUS[memory.status]]
        state += ["Recheck"] if memory.recheck else []
        about = " · ".join([held.title(memory.view), *state, labels.origin(memory)])
        text = markup.literal(shorten(memory.statement, 200))
        listing.button(
            f"{text}  \n*{markup.literal(about)}*",
            key=f"open {memory.id}",
            type="primary" if memory is chosen else "secondary",
            width="stretch",
            on_click=session.choose_memory,
            args=[memory.id],
        )


def browse() -> None:
    query, found = filters()
    chosen = session.chosen_memory(held)
    # A search moves on from a memory that it does not find; a link to a replaced one does not.
    searched = len(found) != sum(memory.status == "current" for memory in held.memories)
    if found and (chosen is None or (searched and chosen not in found)):
        chosen = found[0]
    left, right = st.columns([5, 7], gap="medium")
    with left:
        markup.caption(f"{count(len(found), 'memory', 'memories')}. Click one to open it.")
        if found and chosen:
            memory_list(found, chosen)
        else:
            st.info("No memory matches." if held.memories else "This export holds no memories.")
        if query and (passages := other_text(snapshot, query)):
            with st.expander("Also in logs, templates or code"):
                for passage in passages:
                    place = labels.place(passage)
                    show(box("text", shorten(passage.text, 300)), box("quiet", place))
    if chosen and found:
        with right.container(border=True):
            memory_panel(snapshot, chosen)


browse_tab, sql_tab = st.tabs(["Browse", "SQL"], key="tab", on_change="rerun")
if sql_tab.open:
    with sql_tab:
        sql_box(snapshot)
else:
    with browse_tab:
        browse()
