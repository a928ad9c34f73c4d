"""The whole export as ribbons. Plotly's own Sankey chart would write its labels over them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import plotly.graph_objects as go

from memlens.language.sentences import shorten
from memlens.reports import labels
from memlens.reports.flow import Flow, Route
from memlens.ui.widgets.charts import plain
from memlens.ui.widgets.palette import AMBER, COLOURS, GREY, RED, faded

# In pixels.
HEIGHT = 470
LABEL_HEIGHT = 20
GAP = 5
MARGIN = {"l": 190, "r": 170, "t": 26, "b": 4}
# Each column's left and right edges. A place's box is wide enough to hold its name.
SPANS = (0.0, 0.016), (0.34, 0.68), (0.984, 1.0)
HEADINGS = "Where it came from", "Where it is kept", "When it loads"
LONGEST_NAME = 30

Spec = dict[str, Any]


class Stop(NamedTuple):
    middle: float
    size: int


def flow_figure(flow: Flow) -> go.Figure:
    columns = flow.origins, flow.places, flow.reaches
    height = min(HEIGHT, 180 + 60 * max(map(len, columns)))
    scale = min(_scale(column, height) for column in columns)
    stops = [_stack(column, scale, height) for column in columns]
    titles: list[Mapping[Any, str]] = [labels.ORIGIN, {}, labels.REACH]
    shapes, words = [], []
    for column, own in enumerate(stops):
        for name, stop in own.items():
            title = plain(shorten(titles[column].get(name, name), LONGEST_NAME))
            shapes.append(_block(column, name, stop, scale))
            words.append(_words(column, stop.middle, f"{title}  <b>{stop.size:,}</b>"))
        heading = f"<b>{HEADINGS[column]}</b>"
        words.append(_words(column, 0, heading) | {"yanchor": "bottom", "yshift": 4})
    layout = {
        "shapes": shapes,
        "annotations": words,
        "xaxis": {"range": [0, 1], "visible": False},
        "yaxis": {"range": [height + 1, -1], "visible": False},
        "height": height + MARGIN["t"] + MARGIN["b"],
        "margin": MARGIN,
        "showlegend": False,
    }
    ribbons = [ribbon for side in (0, 1) for ribbon in _ribbons(flow, stops, side, scale)]
    return go.Figure(ribbons, layout)


def _heights(sizes: dict[str, int], scale: float) -> list[float]:
    return [max(size * scale, LABEL_HEIGHT) for size in sizes.values()]


def _scale(sizes: dict[str, int], height: float) -> float:
    """Pixels for each entry, such that the column fits even if its smallest stops need labels."""
    scale = 0.8 * height / sum(sizes.values())
    while sum(_heights(sizes, scale)) + GAP * (len(sizes) - 1) > height:
        scale *= 0.97
    return scale


def _stack(sizes: dict[str, int], scale: float, height: float) -> dict[str, Stop]:
    heights = _heights(sizes, scale)
    gap = min(40, (height - sum(heights)) / max(1, len(sizes) - 1))
    top, stops = (height - sum(heights) - gap * (len(sizes) - 1)) / 2, {}
    for (name, size), own in zip(sizes.items(), heights, strict=True):
        stops[name] = Stop(top + own / 2, size)
        top += own + gap
    return stops


def _block(column: int, name: str, stop: Stop, scale: float) -> Spec:
    half = max(stop.size * scale, LABEL_HEIGHT if column == 1 else 2) / 2
    left, right = SPANS[column]
    reach = {"standing": AMBER, "cut": RED, "stored": GREY}.get(name, faded(AMBER, 0.55))
    return {
        "type": "rect",
        "x0": left,
        "x1": right,
        "y0": stop.middle - half,
        "y1": stop.middle + half,
        "fillcolor": (COLOURS.get(name, GREY), faded(GREY, 0.1), reach)[column],
        "line": {"width": 1 if column == 1 else 0, "color": faded(GREY, 0.6)},
    }


def _words(column: int, y: float, text: str) -> Spec:
    x, anchor, shift = (
        (0, "right", -6),
        (sum(SPANS[1]) / 2, "center", 0),
        (1, "left", 6),
    )[column]
    place = {"xref": "paper", "x": x, "y": y, "xanchor": anchor, "xshift": shift}
    return place | {"text": text, "showarrow": False, "borderpad": 0, "font": {"size": 14}}


def _ribbons(flow: Flow, stops: list[dict[str, Stop]], side: int, scale: float) -> Iterator[Spec]:
    """The ribbons to the right of one column. Each keeps its origin's colour all the way."""
    taken: Counter[tuple[int, str]] = Counter()

    def order(route: Route) -> list[float]:
        return [stops[column][route[column]].middle for column in (1, 2 * side, 2 - 2 * side)]

    def top(column: int, name: str, number: int) -> float:
        stop, before = stops[column][name], taken[column, name]
        taken[column, name] += number
        return stop.middle + (before - stop.size / 2) * scale

    ribbons: Counter[tuple[str, ...]] = Counter()
    for route in sorted(flow.routes, key=order):
        ribbons[route[: 2 + side]] += flow.routes[route]
    steps = [step / 24 for step in range(25)]
    left, right = SPANS[side][1], SPANS[side + 1][0]
    xs = [left + (right - left) * t for t in steps]
    titles: Mapping[Any, str] = {**labels.ORIGIN}
    for names, number in ribbons.items():
        start, end = (top(column, names[column], number) for column in (side, side + 1))
        ys = [start + (end - start) * t * t * (3 - 2 * t) for t in steps]
        thickness = max(number * scale, 1)
        yield {
            "type": "scatter",
            "x": xs + xs[::-1],
            "y": ys + [y + thickness for y in ys[::-1]],
            "mode": "none",
            "fill": "toself",
            "fillcolor": faded(COLOURS.get(names[0], GREY), 0.42),
            "hoveron": "fills",
            "hoverinfo": "text",
            "text": plain(f"{titles[names[0]]}, in {shorten(names[1])}: {number:,}"),
        }
