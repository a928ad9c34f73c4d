"""Memories: search and filter them, open one, read the chats, or query the tables."""

import streamlit as st

from memlens.language.aliases import explain
from memlens.language.sentences import count, shorten
from memlens.records import Claim
from memlens.reports import labels
from memlens.reports.labels import RECHECK
from memlens.reports.search import aliases_in, filter_memories, other_text
from memlens.store.inventory import inventory
from memlens.ui.frame import session
from memlens.ui.frame.warming import prepare_pages
from memlens.ui.memories.chats import chat_browser
from memlens.ui.memories.sql_box import sql_box
from memlens.ui.widgets import markup
from memlens.ui.widgets.empty import export_for, no_memories
from memlens.ui.widgets.listing import ListChoice, choice_list, page_start
from memlens.ui.widgets.markup import box, show
from memlens.ui.widgets.memory_panel import memory_panel
from memlens.ui.widgets.tabs import draw_tabs

PAGE_SIZE = 12
PENDING = "This is still being worked out."

st.title("Memories")
snapshot = export_for("Search every memory and chat, and open a memory to see its source.")
held, analysed = inventory(snapshot), snapshot.manifest.is_analysed


def filters() -> tuple[str, list[Claim]]:
    search, view, origin, reach, recheck = st.columns([3, 2, 2, 2, 2])
    query = search.text_input("Search", placeholder="Words, or a file's name")
    views = view.multiselect("Kept in", held.titles, placeholder="Anywhere")
    origins = origin.multiselect(
        "Origin",
        labels.ORIGIN,
        format_func=labels.ORIGIN.__getitem__,
        placeholder="Any",
        disabled=not analysed,
        help=None if analysed else PENDING,
    )
    reaches = reach.multiselect(
        "Reaches an answer", labels.REACH, format_func=labels.REACH.__getitem__, placeholder="Any"
    )
    volatile = "Facts that a live system can change, such as a version, a port or a price."
    rechecks = recheck.multiselect(
        "Needs a recheck",
        RECHECK,
        format_func=RECHECK.__getitem__,
        placeholder="Any",
        disabled=not analysed,
        help=volatile if analysed else PENDING,
    )
    earlier = st.toggle("Include replaced and removed memories")
    for alias in aliases_in(held, query):
        markup.caption(explain(alias))
    return query, filter_memories(held, query, views, origins, reaches, earlier, rechecks)


def choice(memory: Claim) -> ListChoice:
    about = [held.title(memory.view)]
    about += [] if memory.status == "current" else [labels.STATUS[memory.status]]
    about += ["Recheck"] if memory.recheck else []
    about += [labels.origin(memory)] if analysed else []
    return ListChoice(memory.id, memory.statement, " · ".join(about))


def browse() -> None:
    if not held.memories:
        no_memories(snapshot, "there are none to list")
        return
    query, matches = filters()
    chosen = session.chosen_memory(held)
    # A search moves on from a memory that it does not find; a link to a replaced one does not.
    if matches and (
        chosen is None or (len(matches) != len(held.current) and chosen not in matches)
    ):
        chosen = matches[0]
    left, right = st.columns([5, 7], gap="medium")
    with left:
        if matches and chosen:
            markup.caption(f"{count(len(matches), 'memory', 'memories')}. Click one to open it.")
            place = st.container()
            at = matches.index(chosen) if chosen in matches else 0
            start = page_start(len(matches), PAGE_SIZE, "memories", showing=at)
            with place:
                shown = map(choice, matches[start : start + PAGE_SIZE])
                choice_list(shown, chosen.id, session.choose_memory)
        else:
            st.info("No memory matches. Try fewer words, or clear a filter.")
        if query and (passages := other_text(snapshot, query)):
            with st.expander("Also in logs, templates or code"):
                show(
                    *(
                        box("row", shorten(passage.text, 300), box("quiet", labels.place(passage)))
                        for passage in passages
                    )
                )
    if chosen and matches:
        with right.container(border=True):
            memory_panel(snapshot, chosen)


def query_tables() -> None:
    if not analysed:
        st.info(
            "Origins, trails, clusters, links and findings are still being worked out. Until then "
            "those columns hold placeholders, and those tables are empty."
        )
    sql_box(snapshot)


sections = {"Memories": browse, "Chats": lambda: chat_browser(snapshot), "SQL": query_tables}
if snapshot.manifest.messages and not held.memories:
    del sections["Memories"]
    markup.caption("This export holds chats and no memories. Paste their list on the Overview.")
draw_tabs(sections, "tab")
prepare_pages(snapshot)
