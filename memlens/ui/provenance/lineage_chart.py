"""Draws a lineage: a box for each node, and a style of line for each kind of link.

Places are in columns and rows, which provenance.css stretches to the window.
"""

from itertools import pairwise

from memlens.language.sentences import count, listed, shorten
from memlens.reports.graph_layout import Position
from memlens.reports.lineage import EdgeKind, Lineage, Node, Standing
from memlens.ui.widgets.markup import Html, box, class_names
from memlens.ui.widgets.picture import measured, target

# In widths of a box.
GAP = 0.27
CONTEXT_WIDTH = 0.55
LONGEST_TEXT = 240

LINES: dict[EdgeKind, str] = {
    "cited": "Cited source",
    "logged": "Logged source",
    "inferred": "Guessed source",
    "supersedes": "Replaced by",
    "reaches": "Can load",
    "stale": "Outdated, but can load",
}
TAGS: dict[Standing, str] = {
    "outdated": "▲ Outdated",
    "correction": "✓ Correction",
    "unsaved": "Never saved",
    "superseded": "Replaced",
    "historical": "History",
}

# A column's left and right edges, as shares of the picture's width.
Span = tuple[float, float]


def lineage_picture(lineage: Lineage, chosen: str, answer: Html) -> Html:
    spans, rows = _spans(lineage), lineage.arrangement.height
    headings = [
        measured("column", {"left": left, "right": right}, box("", title))
        for title, (left, right) in zip(lineage.columns, spans, strict=True)
    ]
    boxes = [
        measured(
            f"spot for-{lineage.nodes[name].kind}",
            {"left": spans[column][0], "right": spans[column][1], "row": row},
            _box(lineage.nodes[name], name == chosen),
        )
        for name, (column, row) in sorted(lineage.arrangement.places.items(), key=lambda p: p[1])
    ]
    canvas = box("scroll", "", box("canvas", "", *_edges(lineage, spans, chosen), *boxes))
    parts = answer, box("columns", "", *headings), canvas, _legend(lineage)
    return measured("lineage", {"rows": rows}, *parts)


def _spans(lineage: Lineage) -> list[Span]:
    has_context = any(node.kind == "context" for node in lineage.nodes.values())
    widths = [1.0] * (len(lineage.columns) - has_context) + [CONTEXT_WIDTH] * has_context
    # Without a column after it, the last needs room for the edges that bow out of it.
    whole = sum(widths) + GAP * (len(widths) - has_context)
    lefts = [sum(widths[:n]) + GAP * n for n in range(len(widths))]
    return [(x / whole, (x + width) / whole) for x, width in zip(lefts, widths, strict=True)]


def _box(node: Node, is_chosen: bool) -> Html:
    tag = [box("tag", TAGS[node.standing])] if node.standing else []
    words = box("words", shorten(node.text, LONGEST_TEXT))
    heading = [box("name", node.heading)] if node.heading else []
    classes = f"node by-{node.speaker} is-{node.standing or 'plain'}"
    return target(classes, [node.id], *tag, *heading, words, is_chosen=is_chosen)


def _edges(lineage: Lineage, spans: list[Span], chosen: str) -> list[Html]:
    lit, paths, heads = lineage.through(chosen), [], []
    for (start, end), route in lineage.arrangement.routes.items():
        kind = lineage.graph[start][end]["kind"]
        is_lit = kind == "supersedes" or {start, end} <= lit
        path, (x, y), is_forward = _curve(route, spans, bows_left=kind == "supersedes")
        style = f"by-{kind}{'' if is_lit else ' dim'}"
        paths.append((is_lit, _path(path, style)))
        if kind != "end":
            heads.append(measured(f"head {style}{'' if is_forward else ' back'}", {"x": x, "y": y}))
    drawn = "".join(path for _, path in sorted(paths))
    view = f'viewBox="0 0 1000 {lineage.arrangement.height * 100:.1f}" preserveAspectRatio="none"'
    return [Html(f'<svg {view} aria-hidden="true">{drawn}</svg>'), *heads]


def _path(points: str, classes: str) -> Html:
    names = class_names(f"edge {classes}")
    return Html(f'<path class="{names}" d="{points}"/>')


def _curve(
    route: list[Position], spans: list[Span], bows_left: bool
) -> tuple[str, tuple[float, float], bool]:
    """An edge's path, where it ends, and whether it then points to the right."""

    def point(x: float, y: float) -> str:
        return f"{x * 1000:.1f},{y * 100:.1f}"

    (first, top), (last, bottom) = route[0], route[-1]
    if first == last:
        # Within a column, an edge bows out, clear of the edges to the next column.
        inset = 0.17 if bottom > top else -0.17
        x, y0, y1 = spans[first][not bows_left], top + inset, bottom - inset
        far = x + (-0.7 if bows_left else 0.7) * (spans[1][0] - spans[0][1])
        path = f"M{point(x, y0)} C{point(far, y0)} {point(far, y1)} {point(x, y1)}"
        return path, (x, y1), bows_left
    is_forward, path = last > first, ""
    if not is_forward:
        # It leaves below the edges that arrive.
        route = [(first, top + 0.17), *route[1:-1], (last, bottom - 0.17)]
    for (start, y0), (end, y1) in pairwise(route):
        x0, x1 = spans[start][is_forward], spans[end][not is_forward]
        # The last stretch is level, for the arrowhead.
        bend, level = x0 + 0.4 * (x1 - x0), x0 + 0.82 * (x1 - x0)
        path += f"{'L' if path else 'M'}{point(x0, y0)} "
        path += f"C{point(bend, y0)} {point(bend, y1)} {point(level, y1)} L{point(x1, y1)} "
    return path, (x1, y1), is_forward


def _legend(lineage: Lineage) -> Html:
    present = {lineage.graph[start][end]["kind"] for start, end in lineage.graph.edges}
    keys = [
        box("key", "", Html(f"<svg>{_path('M0,6 H24', f'by-{kind}')}</svg>"), box("", title))
        for kind, title in LINES.items()
        if kind in present
    ]
    copies, sources = lineage.copies_left_out, lineage.sources_left_out
    more = [count(copies, "more copy", "more copies")] if copies else []
    more += [count(sources, "more source")] if sources else []
    if more:
        keys.append(box("key", f"Not drawn: {listed(more)}. See them in Memories."))
    return box("lines", "", *keys)
