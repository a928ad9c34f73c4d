"""Places a graph's nodes in columns, and routes long edges between the nodes that they pass."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

import networkx as nx

# In rows. A lane is the gap that a passing edge needs.
LANE_HEIGHT = 0.16
SWEEPS = 3

Position = tuple[int, float]


@dataclass(frozen=True, slots=True)
class Arrangement:
    places: dict[str, Position]
    # Each edge's two ends, and between them a place in each column that it crosses.
    routes: dict[tuple[str, str], list[Position]]
    height: float


def arrange(graph: "nx.DiGraph[str]", column_of: dict[str, int]) -> Arrangement:
    columns = dict(column_of)
    paths: dict[tuple[str, str], list[str]] = {}
    for start, end in graph.edges:
        # Edges of one kind that fan out from a node, or in to one, share a lane.
        hub = start if graph.out_degree(start) >= graph.in_degree(end) else end
        step = 1 if column_of[start] <= column_of[end] else -1
        crossed = range(column_of[start] + step, column_of[end], step)
        lanes = {f"lane {hub} {graph[start][end]['kind']} {column}": column for column in crossed}
        columns |= lanes
        paths[start, end] = [start, *lanes, end]
    linked: nx.Graph[str] = nx.Graph()
    linked.add_nodes_from(columns)
    linked.add_edges_from(pair for path in paths.values() for pair in pairwise(path))
    heights = {name: 1.0 if name in column_of else LANE_HEIGHT for name in columns}
    stacks = [[n for n in columns if columns[n] == c] for c in sorted(set(columns.values()))]
    height = max(sum(heights[name] for name in stack) for stack in stacks)
    rows: dict[str, float] = {}

    def pull(name: str) -> float:
        """Sorting by the neighbours' mean row keeps most edges from crossing."""
        placed = [rows[other] for other in linked[name] if other in rows]
        return fmean(placed) if placed else rows.get(name, height)

    for stack in [*sorted(stacks, key=len, reverse=True), *(stacks + stacks[::-1]) * SWEEPS]:
        stack.sort(key=pull)
        gap = (height - sum(heights[name] for name in stack)) / (len(stack) + 1)
        top = gap
        for name in stack:
            rows[name] = top + heights[name] / 2
            top += heights[name] + gap
    places = {name: (columns[name], rows[name]) for name in columns}
    routes = {edge: [places[name] for name in path] for edge, path in paths.items()}
    return Arrangement({name: places[name] for name in column_of}, routes, height)
