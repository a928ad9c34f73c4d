"""Draws a lineage: a box of text for each node, and a style of line for each kind of link."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any
from unicodedata import east_asian_width

import plotly.graph_objects as go

from memlens.language.sentences import shorten
from memlens.reports.graph_layout import Position
from memlens.reports.lineage import EdgeKind, Lineage, Node
from memlens.ui.widgets.charts import plain
from memlens.ui.widgets.palette import AMBER, BLUE, COLOURS, GREEN, GREY, RED, faded

ROW_PIXELS = 88
HALF_WIDTH, HALF_HEIGHT = 0.39, 0.44
# Characters that fit across the whole chart on a laptop's screen.
CHART_CHARACTERS = 116
TEXT_LINES = 3

Spec = dict[str, Any]
# Legend, colour, dash and width.
STYLES: dict[EdgeKind, tuple[str, str, str, float]] = {
    "cited": ("Cited by the vendor", GREEN, "solid", 4.5),
    "logged": ("Logged in a transcript", BLUE, "solid", 2.2),
    "inferred": ("Inferred by memlens", AMBER, "dash", 2.0),
    "supersedes": ("Replaced by", RED, "dashdot", 2.5),
    "reaches": ("Can reach an answer", GREY, "solid", 1.3),
    "end": ("Trail ends", GREY, "dot", 2.0),
}


def lineage_figure(lineage: Lineage, chosen: str) -> go.Figure:
    """The lineage's chart, built from dictionaries: each `add_…` call checks the whole figure."""
    placed = [(lineage.nodes[name], at) for name, at in lineage.arrangement.places.items()]
    columns = len(lineage.columns)
    layout = {
        "shapes": [_box(node, place, node.id == chosen) for node, place in placed],
        "annotations": [_words(node, place, columns) for node, place in placed],
        "xaxis": {
            "range": [-0.42, columns - 0.5],
            "tickvals": list(range(columns)),
            "ticktext": [f"<b>{title}</b>" for title in lineage.columns],
            "side": "top",
            "showgrid": False,
            "zeroline": False,
        },
        "yaxis": {"range": [lineage.arrangement.height, 0], "visible": False},
        "height": round(lineage.arrangement.height * ROW_PIXELS) + 76,
        "margin": {"l": 4, "r": 4, "t": 28, "b": 48},
        "legend": {"orientation": "h", "y": 0, "yanchor": "top", "itemwidth": 46},
        "showlegend": True,
        "hoverlabel": {"align": "left"},
    }
    return go.Figure([*_edges(lineage), _targets(placed)], layout)


def _edges(lineage: Lineage) -> Iterator[Spec]:
    """A trace for each kind of line, since a browser is slow to draw many traces."""
    curves: dict[tuple[EdgeKind, bool], list[list[tuple[float, float]]]] = defaultdict(list)
    for (start, end), route in lineage.arrangement.routes.items():
        kind = lineage.graph[start][end]["kind"]
        lit = kind == "supersedes" or {start, end} <= lineage.highlighted
        curves[kind, lit].append(_curve(route))
    for kind, (title, colour, dash, width) in STYLES.items():
        drawn = [lit for lit in (True, False) if curves[kind, lit]]
        for lit in drawn:
            style = {"hoverinfo": "skip", "opacity": 1.0 if lit else 0.65}
            line = {"color": colour, "dash": dash, "width": width}
            named = {"name": title, "showlegend": lit == drawn[0]}
            points = [point for curve in curves[kind, lit] for point in (*curve, (None, None))]
            yield _through(points) | style | named | {"mode": "lines", "line": line}
            if kind != "end":
                yield _arrows(curves[kind, lit], colour) | style


def _arrows(curves: list[list[tuple[float, float]]], colour: str) -> Spec:
    """An arrowhead at each curve's end, pointing away from a hidden marker just before it."""
    marker: Spec = {"symbol": "arrow", "angleref": "previous", "size": [0, 11] * len(curves)}
    marker |= {"color": colour, "opacity": 1, "line": {"width": 0}}
    ends = [point for curve in curves for point in curve[-2:]]
    return _through(ends) | {"mode": "markers", "marker": marker, "showlegend": False}


def _through(points: Sequence[tuple[float | None, float | None]]) -> Spec:
    return {"type": "scatter", "x": [x for x, _ in points], "y": [y for _, y in points]}


def _curve(route: list[Position]) -> list[tuple[float, float]]:
    steps = [step / 16 for step in range(17)]
    (first_x, first_y), (last_x, last_y) = route[0], route[-1]
    if first_x == last_x:
        # Within a column, an edge bows out to the right, clear of the edges to the next column.
        inset = 0.22 if last_y > first_y else -0.22
        top, rise = first_y + inset, last_y - first_y - 2 * inset
        return [(first_x + HALF_WIDTH + 0.36 * t * (1 - t), top + rise * _ease(t)) for t in steps]
    side = HALF_WIDTH if last_x > first_x else -HALF_WIDTH
    return [
        (x0 + side + (x1 - x0 - 2 * side) * t, y0 + (y1 - y0) * _ease(t))
        for (x0, y0), (x1, y1) in pairwise(route)
        for t in steps
    ]


def _ease(t: float) -> float:
    return t**3 * (10 - 15 * t + 6 * t * t)


def _box(node: Node, place: Position, chosen: bool) -> Spec:
    (x, y), colour = place, COLOURS.get(node.tone, GREY)
    half_height = HALF_HEIGHT / 2 if node.kind == "context" else HALF_HEIGHT
    dash = "dot" if node.kind == "end" else "dash" if node.outdated else "solid"
    return {
        "type": "rect",
        "x0": x - HALF_WIDTH,
        "x1": x + HALF_WIDTH,
        "y0": y - half_height,
        "y1": y + half_height,
        "line": {"color": colour, "width": 3.5 if chosen else 1.2, "dash": dash},
        "fillcolor": faded(colour, 0.25 if chosen else 0.06),
        "layer": "below",
    }


def _words(node: Node, place: Position, columns: int) -> Spec:
    width = CHART_CHARACTERS // max(3, columns)
    heading = [f"<b>{line}</b>" for line in _wrap(node.heading, width, 2)]
    lines = [*heading, *_wrap(node.text, width, TEXT_LINES + 1 - max(1, len(heading)))]
    text = "<br>".join(lines)
    return {"x": place[0], "y": place[1], "text": text, "showarrow": False, "font": {"size": 13}}


def _targets(placed: list[tuple[Node, Position]]) -> Spec:
    """Invisible markers over each box, to be clicked, since shapes cannot be selected."""
    spots = [
        (node, (x + HALF_WIDTH * share, y))
        for node, (x, y) in placed
        if node.kind in ("message", "memory")
        for share in (-0.7, -0.35, 0, 0.35, 0.7)
    ]
    return _through([point for _, point in spots]) | {
        "mode": "markers",
        "marker": {"symbol": "square", "size": 70, "color": "rgba(0,0,0,0)"},
        "customdata": [[node.id] for node, _ in spots],
        "hovertext": ["<br>".join(_wrap(node.text, 60, 10)) for node, _ in spots],
        "hoverinfo": "text",
        "showlegend": False,
    }


def _wrap(text: str, width: int, most: int) -> list[str]:
    """Wrap a text into escaped lines. A Chinese or Korean character counts as two."""
    lines: list[str] = []
    rest = shorten(text, width * (most + 1))
    while rest and len(lines) < most:
        end = used = 0
        while end < len(rest) and used < width:
            used += 2 if east_asian_width(rest[end]) in "WF" else 1
            end += 1
        if end < len(rest) and (space := rest.rfind(" ", end // 2, end + 1)) > 0:
            end = space
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return [plain(line) + ("…" if rest and n == most else "") for n, line in enumerate(lines, 1)]
