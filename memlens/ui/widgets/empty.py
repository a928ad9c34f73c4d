"""What a page says when there is no export, or no memory in it."""

import streamlit as st

from memlens.store.snapshot import Snapshot
from memlens.ui.frame import links, session


def export_for(purpose: str) -> Snapshot:
    """The chosen export. Without one, the page says what it would show, and stops."""
    if not st.session_state.get("export"):
        st.write(purpose)
    return session.current()


def no_memories(snapshot: Snapshot, consequence: str) -> None:
    st.info(f"This export holds no memories, so {consequence}.")
    links.link("overview", "See what was read, and how to add its memories")
    if snapshot.manifest.messages:
        links.link("memories", "Search its chats")
