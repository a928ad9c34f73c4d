"""Draws a Plotly chart, and makes text safe for its labels."""

from collections.abc import Callable
from html import escape
from typing import Any

import networkx as nx
import plotly.graph_objects as go
import streamlit as st

from memlens.language.sentences import shorten
from memlens.reports.flow import Stop
from memlens.reports.overlap import Matrix
from memlens.ui.widgets.palette import AMBER, BLUE, COLOURS, GREY, faded

LONGEST_LABEL = 36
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


def sankey(flow: "nx.DiGraph[Stop]") -> go.Figure:
    stops = list(flow)
    edges = [(start, end, flow[start][end]["weight"]) for start, end in flow.edges]
    sizes = [flow.nodes[stop]["memories"] for stop in stops]
    figure = go.Figure(
        go.Sankey(
            arrangement="fixed",
            valueformat=",",
            node={
                "label": [f"{_label(s.title)}: {n:,}" for s, n in zip(stops, sizes, strict=True)],
                "color": [COLOURS.get(stop.value, GREY) for stop in stops],
                "thickness": 12,
                "pad": 18,
                "line": {"width": 0},
                "hoverinfo": "none",
            },
            link={
                "source": [stops.index(start) for start, _, _ in edges],
                "target": [stops.index(end) for _, end, _ in edges],
                "value": [weight for _, _, weight in edges],
                "color": [faded(COLOURS.get(a.value or b.value, GREY), 0.25) for a, b, _ in edges],
                "hovertemplate": "%{source.label} → %{target.label}: %{value}<extra></extra>",
            },
            textfont={"size": 13, "shadow": "none"},
        )
    )
    views = sum(stop.kind == "view" for stop in stops)
    return figure.update_layout(height=max(300, 100 + 34 * views), margin=dict.fromkeys("lrtb", 8))


def heat_map(shared: Matrix, chosen: tuple[str, str] | None) -> go.Figure:
    names = list(shared)
    cells = [(row, column) for row in range(len(names)) for column in range(len(names))]
    counts = {(row, column): shared[names[row]][names[column]] for row, column in cells}
    most = max([1, *(counts[row, column] for row, column in cells if row != column)])
    heat = [
        [None if r == c else counts[r, c] for c in range(len(names))] for r in range(len(names))
    ]
    figure = go.Figure(
        go.Heatmap(
            z=heat,
            zmin=0,
            zmax=most,
            colorscale=[faded(BLUE, 0.06), faded(BLUE, 0.62)],
            showscale=False,
            hoverinfo="skip",
            xgap=2,
            ygap=2,
        )
    )
    # A heat map's cells cannot be selected, so invisible markers lie over them.
    figure.add_scatter(
        x=[column for _, column in cells],
        y=[row for row, _ in cells],
        mode="markers+text",
        text=[_brief(counts[cell]) if counts[cell] else "" for cell in cells],
        textfont={"size": 14},
        marker={"symbol": "square", "size": 20, "opacity": 0},
        unselected={"marker": {"opacity": 0}},
        customdata=[[names[row], names[column]] for row, column in cells],
        hovertext=[plain(cell_title(names[row], names[column])) for row, column in cells],
        hoverinfo="text",
    )
    if chosen:
        y, x = map(names.index, chosen)
        outline = {"color": AMBER, "width": 3}
        figure.add_shape(type="rect", x0=x - 0.5, x1=x + 0.5, y0=y - 0.5, y1=y + 0.5, line=outline)
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(map(_label, names))}
    bare = {"showgrid": False, "zeroline": False, "automargin": True}
    figure.update_xaxes(side="top", range=[-0.55, len(names) - 0.45], **ticks, **bare)
    figure.update_yaxes(range=[len(names) - 0.45, -0.55], **ticks, **bare)
    height = 110 + len(names) * (52 if len(names) < 10 else 27)
    return figure.update_layout(height=height, margin=dict.fromkeys("lrtb", 8), hoverdistance=60)


def _label(title: str) -> str:
    return plain(shorten(title, LONGEST_LABEL))


def _brief(number: int) -> str:
    return f"{number / 1000:.0f}k" if number >= 1000 else str(number)


def cell_title(first: str, second: str) -> str:
    return f"Only in {first}" if first == second else f"In both {first} and {second}"
