"""Memories: search and filter them, open one, read the chats, or query the tables."""

import streamlit as st

from memlens.language.aliases import explain
from memlens.records import Claim
from memlens.reports import labels
from memlens.reports.labels import RECHECK
from memlens.reports.search import aliases_in, breakdown, filter_memories
from memlens.reports.subjects import Mention, about, excerpt, summary
from memlens.store.inventory import inventory
from memlens.ui.frame import address, session
from memlens.ui.frame.warming import prepare_pages
from memlens.ui.memories.chats import chat_browser
from memlens.ui.memories.sql_box import sql_box
from memlens.ui.widgets import markup
from memlens.ui.widgets.empty import export_for, no_memories
from memlens.ui.widgets.listing import ListChoice, choice_list, page_start
from memlens.ui.widgets.memory_panel import line_panel, memory_panel
from memlens.ui.widgets.tabs import draw_tabs

PAGE_SIZE = 12
PENDING = "This is still being worked out."

st.title("Memories")
snapshot = export_for("Search every memory and chat, and open a memory to see its source.")
held, analysed = inventory(snapshot), snapshot.manifest.is_analysed


def filters() -> tuple[str, list[Claim], dict[Claim, Mention]]:
    search, side = st.columns([6, 1])
    query = search.text_input(
        "Search",
        placeholder="Search for a person, a project, or any words",
        icon=":material/search:",
        label_visibility="collapsed",
        **address.held("search"),
    ).strip()
    menu = side.popover("Filters", icon=":material/filter_list:", width="stretch")
    views = menu.multiselect("Kept in", held.titles, placeholder="Anywhere", **address.held("in"))
    origins = menu.multiselect(
        "Origin",
        labels.ORIGIN,
        format_func=labels.ORIGIN.__getitem__,
        placeholder="Any",
        disabled=not analysed,
        help=None if analysed else PENDING,
        **address.held("origin"),
    )
    reaches = menu.multiselect(
        "Reaches an answer",
        labels.REACH,
        format_func=labels.REACH.__getitem__,
        placeholder="Any",
        **address.held("reach"),
    )
    volatile = "Facts that a live system can change, such as a version, a port or a price."
    rechecks = menu.multiselect(
        "Needs a recheck",
        RECHECK,
        format_func=RECHECK.__getitem__,
        placeholder="Any",
        disabled=not analysed,
        help=volatile if analysed else PENDING,
        **address.held("recheck"),
    )
    earlier = menu.toggle("Include replaced and removed memories", **address.held("earlier"))
    only = [*views, *map(labels.ORIGIN.get, origins), *map(labels.REACH.get, reaches)]
    if only := [*only, *map(RECHECK.get, rechecks)]:
        markup.caption(f"Only: {' · '.join(map(str, only))}")
    for alias in aliases_in(held, query):
        markup.caption(explain(alias))
    allowed = filter_memories(held, "", views, origins, reaches, earlier, rechecks)
    if not query:
        return query, sorted(allowed, key=lambda entry: entry.counts_as != "memory"), {}
    memories = set(allowed)

    def is_allowed(mention: Mention) -> bool:
        line = mention.memory
        if not mention.entry.is_line:
            return line in memories
        is_here = not views or held.title(line.view) in views
        is_wanted = (not reaches or line.reach in reaches) and (earlier or line.status == "current")
        return is_here and is_wanted and not (origins or rechecks)

    everything = about(snapshot, query)
    mentions = {mention.memory: mention for mention in filter(is_allowed, everything)}
    if hidden := len(everything) - len(mentions):
        markup.caption(f"Replaced or filtered out: {hidden:,} more. See Filters.")
    return query, list(mentions), mentions


def choice(memory: Claim, mention: Mention | None, query: str) -> ListChoice:
    is_line = memory.id not in held.by_id
    facts = [mention.label, memory.place] if mention else [held.title(memory.view)]
    facts += [] if memory.status == "current" else [labels.STATUS[memory.status]]
    facts += ["Recheck"] if memory.recheck else []
    facts += [labels.origin(memory)] if analysed and not is_line else []
    return ListChoice(memory.id, excerpt(memory.statement, query, 155), " · ".join(facts))


def choose(name: str) -> None:
    """A line is no memory, so the other pages cannot open it."""
    if name in held.by_id:
        st.query_params.pop("line", None)
        session.choose_memory(name)
    else:
        st.query_params.pop("memory", None)
        st.query_params["line"] = name


def browse() -> None:
    if not held.memories:
        no_memories(snapshot, "there are none to list")
        return
    query, matches, mentions = filters()
    line = st.query_params.get("line")
    lines = (m for m, mention in mentions.items() if mention.entry.is_line and m.id == line)
    chosen = next(lines, None) or session.chosen_memory(held)
    is_narrowed = bool(query) or len(matches) != len(held.current)
    # A search moves on from a memory that it does not find; a link to a replaced one does not.
    if matches and chosen and is_narrowed and chosen not in matches:
        chosen = matches[0]
        choose(chosen.id)
    elif matches and not (chosen or "memory" in st.query_params):
        chosen = matches[0]
    left, right = st.columns([5, 7], gap="medium")
    if not matches:
        left.info("Nothing matches. Try fewer words, or clear a filter.")
        return
    with left:
        markup.caption(summary([*mentions.values()]) if query else breakdown(matches))
        place = st.container()
        at = matches.index(chosen) if chosen and chosen in matches else 0
        start = page_start(len(matches), PAGE_SIZE, f"memories {query}", showing=at)
        with place:
            shown = (choice(m, mentions.get(m), query) for m in matches[start : start + PAGE_SIZE])
            choice_list(shown, chosen.id if chosen else "", choose)
    if not chosen:
        return
    with right.container(border=True):
        (memory_panel if chosen.id in held.by_id else line_panel)(snapshot, chosen)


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
draw_tabs(sections)
prepare_pages(snapshot)
