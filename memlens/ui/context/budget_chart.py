"""Each file's text as a bar: what it is spent on, what is cut, and where its budget lies."""

from collections import Counter

import plotly.graph_objects as go

from memlens.context import Part
from memlens.context.usage import SPENT, Spent
from memlens.language.sentences import shorten
from memlens.ui.charts import COLOURS, plain, text_colour

SPENT_COLOURS: dict[Spent, str] = {
    "memories": "#1f6fb2",
    "copies": "#7fb8e6",
    "outdated": "#965ac8",
    "templates": "#e3b04b",
    "junk": "#8c5a2b",
    "layout": "#b9bec7",
}
MOST_BARS = 30


def budget_bars(titles: list[str], parts: list[Part], spent: list[Counter[Spent]]) -> go.Figure:
    parts, spent = parts[:MOST_BARS], spent[:MOST_BARS]
    rows = list(range(len(parts)))
    figure = go.Figure()

    def add(name: str, sizes: list[float], **marker: object) -> None:
        if any(sizes):
            figure.add_bar(x=sizes, y=rows, name=name, orientation="h", marker=marker)

    for kind, title in SPENT.items():
        # The bar is as long as the vendor counts, which leaves out its own headings.
        sizes = [_counted(part, share)[kind] for part, share in zip(parts, spent, strict=True)]
        add(title, list(sizes), color=SPENT_COLOURS[kind])
    unsent = [part.unsent for part in parts]
    add("Not sent", list(unsent), color=COLOURS["cut"], pattern={"shape": "/", "solidity": 0.6})
    figure.update_traces(hovertemplate="%{x:,} characters<extra>%{fullData.name}</extra>")
    longest = max([1, *(part.block.used + part.unsent for part in parts)])
    # A budget far beyond every file would shrink the bars to slivers.
    furthest = max(4 * longest, 4_000)
    marks = {
        n: p.block.budget for n, p in enumerate(parts) if 0 < (p.block.budget or 0) <= furthest
    }
    if marks:
        figure.add_scatter(
            x=list(marks.values()),
            y=list(marks),
            name="Its budget",
            mode="markers",
            marker={
                "symbol": "line-ns",
                "size": 20,
                "line": {"width": 2.5, "color": text_colour()},
            },
            hovertemplate="Budget: %{x:,}<extra></extra>",
        )
    labels = [plain(shorten(title, 40)) for title in titles[:MOST_BARS]]
    figure.update_yaxes(tickvals=rows, ticktext=labels, range=[len(rows) - 0.5, -0.5])
    figure.update_yaxes(automargin=True, showgrid=False, zeroline=False)
    figure.update_xaxes(title="Characters", tickformat=",", rangemode="tozero")
    return figure.update_layout(
        barmode="stack",
        height=130 + 32 * len(rows),
        margin=dict.fromkeys("lrtb", 8),
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"},
    )


def _counted(part: Part, share: Counter[Spent]) -> Counter[Spent]:
    counted = share.copy()
    counted["layout"] = max(0, part.block.used - (share.total() - share["layout"]))
    return counted
