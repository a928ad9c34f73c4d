"""Tabs of which only the open one is worked out and drawn."""

from collections.abc import Callable, Mapping

import streamlit as st


def draw_tabs(sections: Mapping[str, Callable[[], None]], key: str) -> None:
    tabs = st.tabs(list(sections), key=key, on_change="rerun")
    for tab, draw in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab:
                draw()
