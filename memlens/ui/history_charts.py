"""The charts of dreaming and of memory over time."""

from collections.abc import Mapping

import plotly.graph_objects as go

from memlens.dream_records import Dream, ScorePart
from memlens.ui.charts import COLOURS, plain

BLUE = COLOURS["user"]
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
