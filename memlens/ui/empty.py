"""What a page says of an export that holds no memories."""

import streamlit as st

from memlens.store.snapshot import Snapshot
from memlens.ui import links


def no_memories(snapshot: Snapshot, consequence: str) -> None:
    st.info(f"This export holds no memories, so {consequence}.")
    links.link("overview", "See what was read, and how to add its memories")
    if snapshot.manifest.messages:
        links.link("memories", "Search its chats")
