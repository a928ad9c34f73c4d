"""Bar charts as plain HTML, which a browser draws at once. A tone is a class of styles.css."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from memlens.ui.widgets.markup import Html, box


class Segment(NamedTuple):
    size: float
    tone: str = "plain"
    # Its name in the legend.
    title: str = ""


class Bar(NamedTuple):
    label: str
    segments: list[Segment]
    # Written after the bar, so that no size has to be read off an axis.
    figure: str
    budget: int | None = None


def counts(numbers: Mapping[Any, int], titles: Mapping[Any, str]) -> Html:
    """A bar for each value that occurs, in that value's tone."""
    present = (value for value in titles if numbers.get(value))
    return bars([Bar(titles[v], [Segment(numbers[v], v)], f"{numbers[v]:,}") for v in present])


def tally(numbers: Mapping[str, int], tone: str = "plain") -> Html:
    return bars([Bar(label, [Segment(n, tone)], f"{n:,}") for label, n in numbers.items()])


def bars(rows: Sequence[Bar]) -> Html:
    scale = max((max(_length(row), row.budget or 0) for row in rows), default=0) or 1
    cells = (
        cell
        for row in rows
        for cell in (box("label", row.label), _track(row, scale), box("figure", row.figure))
    )
    return box("chart", "", _legend(rows), box("bars", "", *cells))


def gauge(share: float, tone: str) -> Html:
    """How much of a whole is taken."""
    return box("gauge", "", _sized("width", min(1.0, share), tone))


def _length(row: Bar) -> float:
    return sum(segment.size for segment in row.segments)


def _track(row: Bar, scale: float) -> Html:
    segments = [
        _sized("width", segment.size / scale, segment.tone)
        for segment in row.segments
        if segment.size > 0
    ]
    budget = [_sized("left", row.budget / scale, "budget")] if row.budget else []
    return box("track", "", *segments, *budget)


def _sized(side: str, share: float, tone: str) -> Html:
    return Html(f'<div style="{side}: {share:.2%}">{box(f"fill {tone}")}</div>')


def _legend(rows: Sequence[Bar]) -> Html:
    segments = [segment for row in rows for segment in row.segments if segment.title]
    drawn = {segment.title for segment in segments if segment.size > 0}
    tones = {segment.title: segment.tone for segment in segments if segment.title in drawn}
    if any(row.budget for row in rows):
        tones["Budget"] = "budget"
    keys = (box("key", "", box(f"fill {tone}"), box("", title)) for title, tone in tones.items())
    return box("legend", "", *keys)
