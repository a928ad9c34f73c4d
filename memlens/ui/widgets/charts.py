"""Draws a Plotly chart, and makes text safe for its labels."""

from collections.abc import Callable
from html import escape
from typing import Any

import plotly.graph_objects as go
import streamlit as st

# For a chart with dates along its foot.
MARGIN = {"l": 4, "r": 36, "t": 4, "b": 4}
_QUIET = {"displayModeBar": False}


def plain(text: str) -> str:
    """Escape a label, in which Plotly would read HTML tags and TeX."""
    return escape(text, quote=False).replace("$", "&#36;")


def draw(figure: go.Figure, key: str, on_click: Callable[[Any], None] | None = None) -> None:
    """Draw a chart. `on_click` is given the `customdata` of the point that was clicked."""

    def clicked() -> None:
        for point in st.session_state[key].selection.points[:1]:
            if on_click and (data := point.get("customdata")) is not None:
                on_click(data)

    figure.update_xaxes(fixedrange=True).update_yaxes(fixedrange=True)
    figure.update_legends(itemclick=False, itemdoubleclick=False)
    if on_click:
        st.plotly_chart(figure, key=key, on_select=clicked, selection_mode="points", config=_QUIET)
    else:
        st.plotly_chart(figure, key=key, config=_QUIET)
