"""Provenance: one memory's lineage, and the flow between views."""

import streamlit as st

from memlens.language.sentences import count, shorten
from memlens.records import Claim
from memlens.reports.findings import problems
from memlens.reports.flow import flow
from memlens.reports.lineage import lineage
from memlens.reports.subjects import memories_about
from memlens.store.inventory import inventory
from memlens.ui.frame import session
from memlens.ui.frame.work import cached
from memlens.ui.provenance.flow_chart import sankey
from memlens.ui.provenance.lineage_chart import lineage_figure
from memlens.ui.widgets import charts, markup
from memlens.ui.widgets.empty import export_for, no_memories
from memlens.ui.widgets.markup import box, show
from memlens.ui.widgets.memory_panel import correction_links, memory_panel
from memlens.ui.widgets.tabs import draw_tabs
from memlens.ui.widgets.turns import conversation

MOST_OPTIONS = 300

st.title("Provenance")
snapshot = export_for("Follow a memory from the words that started it to the answers it reaches.")
held = inventory(snapshot)


def pick(chosen: Claim) -> None:
    def title(name: str) -> str:
        memory = held.by_id[name]
        return f"{shorten(memory.statement, 110)}  ·  {memory.place}"

    memories, label, place = held.exposed, "Memory to trace", st.container()
    if memories[MOST_OPTIONS:]:
        left, place = st.columns([1, 3])
        if words := left.text_input("Narrow the list", placeholder="Words").strip():
            memories = memories_about(snapshot, words)
        label += f" ({min(len(memories), MOST_OPTIONS):,} of {len(held.memories):,} listed)"
    st.session_state["traced"] = chosen.id
    options = [memory.id for memory in memories[:MOST_OPTIONS]]
    place.selectbox(
        label,
        options if chosen.id in options else [chosen.id, *options],
        key="traced",
        format_func=title,
        on_change=lambda: session.choose_memory(st.session_state["traced"]),
    )


def open_node(data: list[str]) -> None:
    if data[0] in held.by_id:
        session.choose_memory(data[0])
    st.session_state["node"] = data[0]


def one_memory() -> None:
    pressing = (problem.memories[0] for problem in problems(snapshot))
    memory = session.chosen_memory(held) or next(pressing, held.memories[0])
    pick(memory)
    with st.container(horizontal=True):
        correction_links(memory)
    traced = lineage(snapshot, memory)
    node = traced.nodes.get(st.session_state.pop("node", ""), traced.nodes[memory.id])
    charts.draw(lineage_figure(traced, node.id), f"lineage {node.id}", open_node)
    left_out = f" {count(traced.left_out, 'more copy is', 'more copies are')} not drawn."
    markup.caption(f"Click a box to open it below.{left_out if traced.left_out else ''}")
    with st.container(border=True):
        if node.message:
            conversation(snapshot, node.message, node.text)
        elif node.kind == "message":
            show(box("quiet", node.heading), markup.quotation(node.text))
        else:
            memory_panel(snapshot, memory, with_links=False)


def whole_export() -> None:
    markup.caption(
        "Memories flow from their origins, through the places where they are kept, to what a "
        "session gets. Copying between two places is drawn if it is common."
    )
    charts.draw(sankey(cached(flow, "Following every memory")(snapshot)), "flow")


if held.memories:
    draw_tabs({"One memory": one_memory, "The whole export": whole_export})
else:
    no_memories(snapshot, "there is nothing to trace")
