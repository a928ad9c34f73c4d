"""For an export that leaves memory out: the steps to get the list, and a box to paste it in."""

from functools import partial

import streamlit as st

from memlens.errors import MemlensError
from memlens.importing import pasted_list
from memlens.importing.importer import add_list, reanalyse, undo_paste
from memlens.judging import choice
from memlens.language.sentences import count, listed
from memlens.loaders import Layout
from memlens.reports import overview
from memlens.runtime.progress import Progress
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import importing
from memlens.ui.widgets import markup


def paste_box(snapshot: Snapshot, layouts: list[Layout]) -> None:
    with st.container(border=True):
        st.subheader("This export holds no memories", anchor=False)
        names = markup.literal(listed([layout.title for layout in layouts]))
        st.write(f"{names} leaves them out. Paste them here, to see which chat each came from.")
        form, steps = st.columns(2, gap="medium")
        with form:
            _form(snapshot)
        with steps:
            _steps(layouts)


def paste_buttons(snapshot: Snapshot) -> None:
    """For an export that has memories already: paste more, or take the last paste back."""
    manifest, layouts = snapshot.manifest, overview.takes_a_list(snapshot)
    if manifest.before_paste and st.button("Undo the last paste", icon=":material/undo:"):
        importing.change(snapshot, "Undoing the last paste", undo_paste)
    takes_more = layouts or overview.pasted_memories(snapshot)
    if not takes_more or overview.missing_memory(snapshot):
        return
    # Drawn only when open, since its code box makes the browser load a highlighter.
    popover = st.popover("Paste memories", key=f"paste {manifest.records}", on_change="rerun")
    if popover.open:
        with popover, st.container(width=480):
            _form(snapshot)
            if layouts:
                with st.expander("How to get the list"):
                    _steps(layouts)


def _steps(layouts: list[Layout]) -> None:
    for layout in layouts:
        st.markdown(layout.how_to_list)
    st.write("Or ask it for the list:")
    st.code(overview.LIST_PROMPT, language=None, wrap_lines=True)


def _form(snapshot: Snapshot) -> None:
    held = overview.pasted_memories(snapshot)
    with st.form(f"list {snapshot.manifest.records}", border=False):
        text = st.text_area(
            "One memory a line",
            height=160,
            help="If a model wrote the list, its dates and quotations are taken only as hints.",
        )
        earlier = count(held, "memory", "memories")
        with st.container(horizontal=True):
            adds = st.form_submit_button("Add these memories", type="primary")
            replaces = bool(held) and st.form_submit_button(f"Replace the {earlier} pasted before")
        if not (adds or replaces):
            return
    try:
        pasted_list.check(text)
    except MemlensError as error:
        markup.error(str(error))
        return
    importing.change(snapshot, "Adding the pasted memories", partial(_trace, text, replaces))


def _trace(text: str, replaces: bool, snapshot: Snapshot, progress: Progress) -> None:
    """Add the list and analyse it. It is stored before any download, which may be cancelled."""
    is_ready = choice.are_ready()
    added = add_list(snapshot, text, progress, None if is_ready else False, replaces)
    if choice.are_wanted() and not is_ready:
        reanalyse(added, progress, with_models=True)
