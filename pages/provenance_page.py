"""Provenance: one memory's lineage, and the flow of the whole export."""

from functools import partial
from pathlib import Path

import streamlit as st

from memlens.language.sentences import listed, shorten
from memlens.records import Claim
from memlens.reports.findings import problems
from memlens.reports.flow import flows
from memlens.reports.lineage import lineage
from memlens.reports.subjects import memories_about
from memlens.store.inventory import inventory
from memlens.ui import provenance
from memlens.ui.frame import address, session
from memlens.ui.frame.work import cached
from memlens.ui.provenance.details import answer, details
from memlens.ui.provenance.flow_chart import flow_figure
from memlens.ui.provenance.lineage_chart import lineage_picture
from memlens.ui.widgets import charts, markup, picture
from memlens.ui.widgets.empty import export_for, no_memories
from memlens.ui.widgets.tabs import draw_tabs

MOST_OPTIONS = 300
KINDS = {
    "memory": ("Memories", "current memory", "current memories"),
    "note": ("Notes and logs", "entry in notes or logs", "entries in notes or logs"),
    "instruction": (
        "Skills and instructions",
        "entry in skills or instructions",
        "entries in skills or instructions",
    ),
}

st.title("Provenance")
snapshot = export_for("Follow a memory from the words that started it to the answers it reaches.")
held = inventory(snapshot)
st.html(Path(provenance.__file__).with_name("provenance.css"))


def pick(chosen: Claim | None) -> None:
    def title(name: str) -> str:
        memory = held.by_id[name]
        return f"{markup.visible(shorten(memory.statement, 110))}  ·  {memory.place}"

    def picked() -> None:
        st.query_params.pop("box", None)
        session.choose_memory(st.session_state["traced"])

    memories = held.exposed
    with st.container(horizontal=True, vertical_alignment="center"):
        place = st.container()
        if memories[MOST_OPTIONS:]:
            search = address.held("search")
            hint = f"Search all {len(memories):,} entries"
            words = st.text_input(
                "Search", placeholder=hint, label_visibility="collapsed", width=190, **search
            )
            memories = memories_about(snapshot, words) if words.strip() else memories
            shown = f"{min(len(memories), MOST_OPTIONS):,} of {len(memories):,} listed"
            st.caption(shown if memories else "No match", width=115)
    options = [memory.id for memory in memories[:MOST_OPTIONS]]
    st.session_state["traced"] = chosen.id if chosen else None
    place.selectbox(
        "Memory to trace",
        [chosen.id, *options] if chosen and chosen.id not in options else options,
        key="traced",
        format_func=title,
        on_change=picked,
        placeholder="Pick a memory",
        label_visibility="collapsed",
    )


def open_box(memory: Claim, clicked: list[str]) -> None:
    """The traced memory stays as it is, so the graph does too."""
    session.choose_memory(memory.id)
    st.query_params["box"] = clicked[0]


def one_memory() -> None:
    memory = session.chosen_memory(held)
    if not memory and "memory" not in st.query_params:
        memory = next((problem.memories[0] for problem in problems(snapshot)), held.memories[0])
    pick(memory)
    if not memory:
        return
    traced = lineage(snapshot, memory)
    node = traced.nodes.get(st.query_params.get("box", ""), traced.nodes[memory.id])
    graph, side = st.columns([5, 2])
    with graph:
        drawn = lineage_picture(traced, node.id, answer(snapshot, memory, traced))
        picture.draw(drawn, "lineage", partial(open_box, memory))
    with side.container(border=True, key="details", gap="xsmall"):
        details(snapshot, traced, node)


def whole_export() -> None:
    every = cached(flows, "Following every memory")(snapshot)
    if not (kinds := [kind for kind in KINDS if kind in every]):
        st.info("Nothing in this export is current.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        place, kind = st.container(), kinds[0]
        if kinds[1:]:
            kind = st.segmented_control(
                "What to count",
                kinds,
                default=kind,
                required=True,
                format_func=lambda name: KINDS[name][0],
                label_visibility="collapsed",
                **address.held("count"),
            )
    flow = every[kind]
    with place:
        markup.show(markup.box("heading", flow.sentence(*KINDS[kind][1:])))
    charts.draw(flow_figure(flow), "flow")
    notes = [f"memlens guessed {flow.guessed:,} of the origins."] if flow.guessed else []
    if others := [f"{title} ({number:,})" for title, number in flow.merged.items()]:
        notes.append(f"The other places are {listed(others)}.")
    markup.caption(" ".join(notes))


if held.memories:
    draw_tabs({"One memory": one_memory, "The whole export": whole_export})
else:
    no_memories(snapshot, "there is nothing to trace")
