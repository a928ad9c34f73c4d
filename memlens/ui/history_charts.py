"""The charts of dreaming and of memory over time."""

from collections import Counter
from collections.abc import Mapping
from datetime import date, timedelta

import plotly.graph_objects as go

from memlens.dream_records import Dream, ScorePart
from memlens.reports.history.timeline import ACTIONS, Action, Event
from memlens.ui.charts import COLOURS, GREY, plain

BLUE = COLOURS["user"]
_ACTION_COLOURS: dict[Action, str] = {
    "added": BLUE,
    "returned": COLOURS["assistant"],
    "replaced": COLOURS["retrievable"],
    "removed": COLOURS["cut"],
    "failed": GREY,
}
_DAY_MS = 86_400_000
_TRACK = "rgba(128,134,144,0.18)"
_MARGIN = {"l": 4, "r": 36, "t": 4, "b": 4}


def counts(numbers: Mapping[str, int], colour: str = BLUE) -> go.Figure:
    """Unlike `charts.bars`, it keeps a count of zero, which is where a funnel ends."""
    figure = go.Figure(
        go.Bar(
            x=list(numbers.values()),
            y=list(map(plain, numbers)),
            orientation="h",
            marker_color=colour,
            texttemplate="%{x:,}",
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
        )
    )
    figure.update_xaxes(visible=False, range=[0, max(1, *numbers.values()) * 1.15])
    figure.update_yaxes(autorange="reversed", type="category")
    return figure.update_layout(height=12 + 32 * len(numbers), margin=_MARGIN)


def score_parts(parts: list[ScorePart]) -> go.Figure:
    """Each part's points, on a track as long as the most that it could give."""
    names = [plain(f"{part.name} (bonus)" if part.bonus else part.name) for part in parts]
    figure = go.Figure()
    figure.add_bar(
        x=[part.weight for part in parts],
        y=names,
        orientation="h",
        marker_color=_TRACK,
        text=[f"{part.points:.3f} of {part.weight:.2f}" for part in parts],
        textposition="outside",
        cliponaxis=False,
        hovertext=[plain(part.basis) for part in parts],
        hoverinfo="text",
    )
    figure.add_bar(
        x=[part.points for part in parts],
        y=names,
        orientation="h",
        marker_color=[COLOURS["assistant"] if part.bonus else BLUE for part in parts],
        hoverinfo="skip",
    )
    figure.update_xaxes(visible=False, range=[0, max(part.weight for part in parts) * 1.35])
    figure.update_yaxes(autorange="reversed", type="category")
    height = 12 + 30 * len(parts)
    return figure.update_layout(barmode="overlay", showlegend=False, height=height, margin=_MARGIN)


def progression(outcomes: list[Dream]) -> go.Figure:
    """A day without data is a gap in the line."""
    dated = [one for one in reversed(outcomes) if one.time]
    figure = go.Figure(
        go.Scatter(
            x=[one.time for one in dated],
            y=[one.correction_free_rate for one in dated],
            mode="lines+markers",
            line_color=BLUE,
            hovertemplate="%{x|%-d %B %Y}: %{y:.0%}<extra></extra>",
        )
    )
    figure.update_yaxes(range=[0, 1.08], tickformat=".0%", title="Free of corrections")
    return figure.update_layout(height=190, margin=_MARGIN)


def activity(events: list[Event], chosen: date) -> go.Figure:
    """Changes by day: what came stands above the line, and what went hangs below."""
    figure = go.Figure()
    first, last = events[0].time.date(), events[-1].time.date()
    # Over years, a bar one day wide would be too thin to see or click.
    width = max(0.8, (last - first).days / 250) * _DAY_MS
    for action, title in ACTIONS.items():
        days = Counter(event.time.date().isoformat() for event in events if event.action == action)
        sign = -1 if action in ("removed", "failed") else 1
        if days:
            figure.add_bar(
                name=title,
                x=list(days),
                y=[sign * number for number in days.values()],
                width=width,
                customdata=[[one] for one in days],
                hovertext=[f"{title}: {number:,}" for number in days.values()],
                hovertemplate="%{x|%-d %B %Y}<br>%{hovertext}<extra></extra>",
                marker_color=_ACTION_COLOURS[action],
                unselected={"marker": {"opacity": 1}},
            )
    figure.add_vline(x=chosen.isoformat(), line={"color": GREY, "width": 2, "dash": "dot"})
    span = [min(first, chosen) - timedelta(days=2), max(last, chosen) + timedelta(days=2)]
    figure.update_xaxes(type="date", range=span, tickformat="%-d %b %Y")
    figure.update_yaxes(tickformat=",d", nticks=4, title="Changes")
    legend = {"orientation": "h", "y": 1.18, "itemclick": False, "itemdoubleclick": False}
    return figure.update_layout(
        barmode="relative", height=230, margin=_MARGIN, legend=legend, showlegend=True
    )
