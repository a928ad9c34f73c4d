"""A heat map of the statements that each two views share."""

import plotly.graph_objects as go

from memlens.reports.overlap import Matrix
from memlens.ui.widgets.charts import label, plain
from memlens.ui.widgets.palette import AMBER, BLUE, faded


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
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(map(label, names))}
    bare = {"showgrid": False, "zeroline": False, "automargin": True}
    figure.update_xaxes(side="top", range=[-0.55, len(names) - 0.45], **ticks, **bare)
    figure.update_yaxes(range=[len(names) - 0.45, -0.55], **ticks, **bare)
    height = 110 + len(names) * (52 if len(names) < 10 else 27)
    return figure.update_layout(height=height, margin=dict.fromkeys("lrtb", 8), hoverdistance=60)


def cell_title(first: str, second: str) -> str:
    return f"Only in {first}" if first == second else f"In both {first} and {second}"


def _brief(number: int) -> str:
    return f"{number / 1000:.0f}k" if number >= 1000 else str(number)
