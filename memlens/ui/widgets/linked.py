"""A widget that follows the address, where its default can change or its label is private."""

from collections.abc import Callable
from typing import TypedDict

import streamlit as st


class Link(TypedDict):
    key: str
    on_change: Callable[[], None]


def linked(name: str, value: object) -> Link:
    """A widget's arguments. `value` is what the caller read from the address, or its default."""
    key = f"linked {name}"
    st.session_state[key] = value

    def changed() -> None:
        st.query_params[name] = str(st.session_state[key] or "")

    return {"key": key, "on_change": changed}
