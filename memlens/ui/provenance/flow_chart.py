"""A Sankey chart of the whole export: from origins, through views, to what a session gets."""

import networkx as nx
import plotly.graph_objects as go

from memlens.reports.flow import Stop
from memlens.ui.widgets.charts import label
from memlens.ui.widgets.palette import COLOURS, GREY, faded


def sankey(flow: "nx.DiGraph[Stop]") -> go.Figure:
    stops = list(flow)
    edges = [(start, end, flow[start][end]["weight"]) for start, end in flow.edges]
    sizes = [flow.nodes[stop]["memories"] for stop in stops]
    figure = go.Figure(
        go.Sankey(
            arrangement="fixed",
            valueformat=",",
            node={
                "label": [f"{label(s.title)}: {n:,}" for s, n in zip(stops, sizes, strict=True)],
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
