"""Tabs of which only the open one is worked out and drawn. The address names it."""

from collections.abc import Callable, Mapping

import streamlit as st

from memlens.ui.frame import address


def draw_tabs(sections: Mapping[str, Callable[[], None]]) -> None:
    tabs = st.tabs(list(sections), **address.opens("tab"))
    for tab, draw in zip(tabs, sections.values(), strict=True):
        if tab.open:
            with tab:
                draw()
