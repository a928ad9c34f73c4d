"""Places a graph's nodes in columns, and routes long edges between the nodes that they pass."""

from dataclasses import dataclass
from itertools import combinations, pairwise
from random import Random
from statistics import fmean

import networkx as nx

# In rows. A lane is the gap that a passing edge needs.
LANE_HEIGHT = 0.16
SWEEPS = 2
STARTS = 16

Position = tuple[int, float]


@dataclass(frozen=True, slots=True)
class Arrangement:
    places: dict[str, Position]
    # Each edge's two ends, and between them a place in each column that it crosses.
    routes: dict[tuple[str, str], list[Position]]
    height: float


def arrange(graph: "nx.DiGraph[str]", column_of: dict[str, int]) -> Arrangement:
    """The least tangled of several tries. The same graph always gets the same places."""
    columns = dict(column_of)
    paths: dict[tuple[str, str], list[str]] = {}
    for start, end in graph.edges:
        # Edges of one kind that fan in to a node, or out from one, share a lane.
        hub = end if graph.in_degree(end) > 1 else start
        step = 1 if column_of[start] <= column_of[end] else -1
        crossed = range(column_of[start] + step, column_of[end], step)
        name = f"lane {hub} {hub == end} {graph[start][end]['kind']}"
        lanes = {f"{name} {column}": column for column in crossed}
        columns |= lanes
        paths[start, end] = [start, *lanes, end]
    linked: nx.DiGraph[str] = nx.DiGraph()
    linked.add_nodes_from(columns)
    linked.add_edges_from(pair for path in paths.values() for pair in pairwise(path))
    heights = {name: 1.0 if name in column_of else LANE_HEIGHT for name in columns}
    stacks = [[n for n in columns if columns[n] == c] for c in sorted(set(columns.values()))]
    height = max(sum(heights[name] for name in stack) for stack in stacks)
    near = {name: list(nx.all_neighbors(linked, name)) for name in linked}
    chance = Random(0)
    starts = ([chance.sample(stack, len(stack)) for stack in stacks] for _ in range(STARTS))
    tries = [_rows(start, near, heights, height) for start in starts]
    tries += [{name: height - row for name, row in rows.items()} for rows in tries]
    rows = min(tries, key=lambda rows: _tangle(linked, columns, rows))
    places = {name: (columns[name], rows[name]) for name in columns}
    routes = {edge: [places[name] for name in path] for edge, path in paths.items()}
    return Arrangement({name: places[name] for name in column_of}, routes, height)


def _rows(
    stacks: list[list[str]], near: dict[str, list[str]], heights: dict[str, float], height: float
) -> dict[str, float]:
    rows: dict[str, float] = {}

    def pull(name: str) -> float:
        """Sorting by the neighbours' mean row keeps most edges from crossing."""
        placed = [rows[other] for other in near[name] if other in rows]
        return fmean(placed) if placed else rows.get(name, height / 2)

    for stack in [*sorted(stacks, key=len, reverse=True), *(stacks + stacks[::-1]) * SWEEPS]:
        stack.sort(key=pull)
        wanted, sizes = list(map(pull, stack)), [heights[name] for name in stack]
        rows.update(zip(stack, _spread(wanted, sizes, height), strict=True))
    return rows


def _spread(wanted: list[float], sizes: list[float], height: float) -> list[float]:
    """Rows as near to those wanted as they can be, in the same order and without overlapping."""
    packed = [sum(sizes[:n]) + size / 2 for n, size in enumerate(sizes)]
    room = height - sum(sizes)
    shifts = [min(max(row - top, 0), room) for row, top in zip(wanted, packed, strict=True)]
    return [top + (max(shifts[: n + 1]) + min(shifts[n:])) / 2 for n, top in enumerate(packed)]


def _tangle(linked: "nx.DiGraph[str]", columns: dict[str, int], rows: dict[str, float]) -> float:
    """Crossings count most. An edge within a column should be short, and point down."""
    cost = 0.0
    gaps: dict[int, list[tuple[float, float]]] = {}
    for start, end in linked.edges:
        drop = rows[end] - rows[start]
        if columns[start] == columns[end]:
            cost += 2 * abs(drop) + (drop < 0)
        else:
            left, right = (start, end) if columns[start] < columns[end] else (end, start)
            gaps.setdefault(columns[left], []).append((rows[left], rows[right]))
            cost += abs(drop) / 10
    pairs = (pair for edges in gaps.values() for pair in combinations(edges, 2))
    return cost + sum((a[0] - b[0]) * (a[1] - b[1]) < 0 for a, b in pairs)
