"""A bar chart of the changes to memory over time."""

from collections import Counter
from datetime import date, timedelta

import plotly.graph_objects as go

from memlens.reports.history.timeline import ACTIONS, Action, Event
from memlens.ui.widgets.charts import MARGIN
from memlens.ui.widgets.palette import AMBER, BLUE, GREY, PURPLE, RED

# Colour and pattern.
_FILLS: dict[Action, tuple[str, str]] = {
    "added": (BLUE, ""),
    "returned": (PURPLE, "x"),
    "replaced": (AMBER, "."),
    "removed": (RED, "/"),
    "failed": (GREY, "-"),
}
MOST_BARS = 150
_DAY_MS = 86_400_000


def activity(events: list[Event], chosen: date) -> go.Figure:
    """Changes by day: what came stands above the line, and what went hangs below."""
    figure = go.Figure()
    dated = [event.local_day for event in events]
    first, last = min(dated), max(dated)
    # Over years, a bar one day wide would be too thin to see or click.
    step = (last - first).days // MOST_BARS + 1
    changes: Counter[tuple[Action, date]] = Counter()
    for (action, when), number in Counter(
        (event.action, when) for event, when in zip(events, dated, strict=True)
    ).items():
        changes[action, when + timedelta(days=(last - when).days % step)] += number
    period = f"{step} days to " * (step > 1)
    for action, title in ACTIONS.items():
        days = {when.isoformat(): n for (done, when), n in changes.items() if done == action}
        colour, shape = _FILLS[action]
        sign = -1 if action in ("removed", "failed") else 1
        if days:
            figure.add_bar(
                name=title,
                x=list(days),
                y=[sign * number for number in days.values()],
                width=0.8 * step * _DAY_MS,
                customdata=[[when] for when in days],
                hovertext=[f"{title}: {number:,}" for number in days.values()],
                hovertemplate=period + "%{x|%-d %B %Y}<br>%{hovertext}<extra></extra>",
                marker_color=colour,
                marker_pattern={"shape": shape, "bgcolor": colour, "fgcolor": "white", "size": 6},
                unselected={"marker": {"opacity": 1}},
            )
    figure.add_vline(x=chosen.isoformat(), line={"color": GREY, "width": 2, "dash": "dot"})
    span = [
        min(first, chosen) - timedelta(days=2 * step),
        max(last, chosen) + timedelta(days=2 * step),
    ]
    figure.update_xaxes(type="date", range=span, tickformat="%-d %b %Y")
    figure.update_yaxes(
        tickformat=",d", nticks=4, title="Changes" + f" in {step} days" * (step > 1)
    )
    legend = {"orientation": "h", "y": 1.18}
    return figure.update_layout(
        barmode="relative", height=190, margin=MARGIN, legend=legend, showlegend=True
    )
