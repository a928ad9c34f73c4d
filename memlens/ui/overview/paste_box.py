"""For an export with chats and no memory: the steps to get the list, and a box to paste it in."""

from functools import partial

import streamlit as st

from memlens.errors import MemlensError
from memlens.importing import pasted_list
from memlens.importing.importer import add_list, reanalyse
from memlens.judging import choice
from memlens.language.sentences import listed
from memlens.loaders import Layout
from memlens.reports.overview import LIST_PROMPT
from memlens.runtime.progress import Progress
from memlens.store.snapshot import Snapshot
from memlens.ui.frame import importing
from memlens.ui.widgets import markup


def paste_box(snapshot: Snapshot, layouts: list[Layout]) -> None:
    with st.container(border=True):
        st.subheader("This export holds no memories", anchor=False)
        names = markup.literal(listed([layout.title for layout in layouts]))
        st.write(
            f"That does not mean {names} remembers nothing: its export leaves memory out. Paste "
            "the list here, and each memory is traced against these chats."
        )
        _steps_and_form(snapshot, layouts)


def optional_paste(snapshot: Snapshot, layouts: list[Layout]) -> None:
    label = "Is some memory missing? Paste the current list"
    # Drawn only when open, since its code box makes the browser load a highlighter.
    if (folded := st.expander(label, key="paste", on_change="rerun")).open:
        with folded:
            _steps_and_form(snapshot, layouts)


def _steps_and_form(snapshot: Snapshot, layouts: list[Layout]) -> None:
    for layout in layouts:
        st.markdown(f"**Get the list**\n\n{layout.how_to_list}")
    st.write("To ask for the list, send this:")
    st.code(LIST_PROMPT, language=None, wrap_lines=True)
    with st.form("list", border=False):
        text = st.text_area("**Paste it here**, one memory a line", height=160)
        markup.caption(
            "If a model wrote the list, its dates and quotations are claims, not evidence."
        )
        if st.form_submit_button("Trace these memories", type="primary"):
            _add(snapshot, text)


def _add(snapshot: Snapshot, text: str) -> None:
    try:
        pasted_list.check(text)
    except MemlensError as error:
        markup.error(str(error))
        return
    importing.change(snapshot, "Tracing the list against the chats", partial(_trace, text))


def _trace(text: str, snapshot: Snapshot, progress: Progress) -> None:
    """Add the list and analyse it. It is stored before any download, which may be cancelled."""
    is_ready = choice.are_ready()
    added = add_list(snapshot, text, progress, None if is_ready else False)
    if choice.are_wanted() and not is_ready:
        reanalyse(added, progress, with_models=True)
