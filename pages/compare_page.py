"""Compare: vendors' layouts, imported exports, two assistants, and shared memory."""

import streamlit as st

from memlens.loaders import layout_title, layouts
from memlens.reports.compare.agreement import Agreement, agreement
from memlens.reports.compare.measures import measure
from memlens.reports.compare.sharing import sharing
from memlens.store import catalog
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot
from memlens.ui.compare import tables
from memlens.ui.frame import links, session
from memlens.ui.frame.work import cached
from memlens.ui.widgets import markup
from memlens.ui.widgets.listing import listing
from memlens.ui.widgets.tabs import draw_tabs

SIDE_BY_SIDE = 3
FEW_MEMORIES, FEW_MESSAGES = 3_000, 30_000

st.title("Compare")
manifests = {manifest.name: manifest for manifest in catalog.list_snapshots()}
chosen = st.session_state.get("export")
names = sorted(manifests, key=lambda name: name != chosen)


def ask_for(exports: str) -> None:
    st.info(f"Import {exports} to use this. Samples work.")
    links.link("import", "Import an export")


def vendors() -> None:
    known = layouts()
    imported = [name for n in names for name in manifests[n].layouts if name in known]
    imported = [name for name in imported if known[name].traits]
    best_known = sorted(known, key=lambda name: known[name].tested_on != "vendor output")
    first = list(dict.fromkeys([*imported, *best_known]))[:SIDE_BY_SIDE]
    picked = st.pills(
        "Vendors", known, selection_mode="multi", default=first, format_func=layout_title
    )
    if picked:
        tables.designs([known[name] for name in picked])
    else:
        st.info("Pick one or more vendors.")


def is_small(name: str) -> bool:
    return manifests[name].claims <= FEW_MEMORIES and manifests[name].messages <= FEW_MESSAGES


def exports() -> None:
    if not names:
        ask_for("an export")
        return
    # Another big export takes seconds to open, so it waits until it is picked.
    quick = [name for name in names if name == chosen or is_small(name)]
    if picked := st.multiselect("Exports", names, quick[:4]):
        measured = cached(measure, "Measuring")
        tables.measures([measured(session.opened(manifests[name])) for name in picked])


def agreed(first: Snapshot, second: Snapshot) -> Agreement:
    return agreement(inventory(first), inventory(second))


def two_assistants() -> None:
    known = [name for name in names if manifests[name].claims]
    if not known[1:]:
        ask_for("two exports with memories")
        return
    left, right = st.columns(2)
    first = left.selectbox("One assistant", known)
    second = right.selectbox("The other", [name for name in known if name != first])
    both = (session.opened(manifests[name]) for name in (first, second))
    compared = cached(agreed, "Comparing their memories")(*both)
    markup.caption(
        "Memories that can reach an answer are compared by their words, so a fact that the two "
        "word very differently is listed as known to each alone."
    )
    if compared.note:
        markup.warning(f"{compared.note} The command “memlens compare” compares more.")
    for title, pairs in (("They disagree", compared.disagree), ("They agree", compared.agree)):
        st.subheader(f"{title} ({len(pairs):,})", anchor=False)
        tables.pair_table([first, second], pairs, tables.memory_cell, title)
    alone = ((first, compared.only_first), (second, compared.only_second))
    for column, (name, memories) in zip(st.columns(2), alone, strict=True):
        with column:
            st.subheader(markup.literal(f"Only {name} knows ({len(memories):,})"), anchor=False)
            listing(
                memories, lambda memory: markup.box("row", "", tables.memory_cell(memory)), name
            )


def shared_memory() -> None:
    if not names:
        ask_for("an export")
        return
    shared = cached(sharing, "Reading who wrote what")(session.current())
    if shared.memories:
        tables.shared(shared)
    else:
        st.info("This export has one assistant's memory, and names no other writer or reader.")


SECTIONS = {
    "Vendors": vendors,
    "Your exports": exports,
    "Two assistants": two_assistants,
    "Shared memory": shared_memory,
}
draw_tabs(SECTIONS)
