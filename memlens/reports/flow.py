"""The whole export as a flow: from origins, through views, to what a session gets."""

from collections import Counter
from typing import NamedTuple

import networkx as nx

from memlens.reports import labels
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

MOST_PLACES = 14
OTHER_PLACES = "Other places"
# Copying that concerns less than this share of the memories would only tangle the picture.
LEAST_SHARE = 0.02


class Stop(NamedTuple):
    # "origin", "view" or "reach", and for the first and last the table's own value.
    kind: str
    value: str
    title: str


def flow(snapshot: Snapshot) -> "nx.DiGraph[Stop]":
    """The graph of memories, each flowing from its best source.

    Edges count the memories in `weight`, and stops in `memories`.
    """
    held = inventory(snapshot)
    rows = snapshot.rows("SELECT src, dst FROM links WHERE kind = 'source' AND rank = 1")
    source_of = {row["src"]: row["dst"] for row in rows}
    kept = [memory for memory in held.memories if memory.is_held]
    largest = dict(Counter(memory.view.title for memory in kept).most_common(MOST_PLACES))
    place = {m.id: m.view.title if m.view.title in largest else OTHER_PLACES for m in kept}
    routes = Counter(
        (m.origin, place.get(source_of.get(m.id, "")), place[m.id], m.reach) for m in kept
    )
    copied: Counter[tuple[str | None, str]] = Counter()
    for (_, source, title, _), number in routes.items():
        copied[source, title] += number
    drawn = _copying(copied, LEAST_SHARE * len(kept))
    graph: nx.DiGraph[Stop] = nx.DiGraph()
    sizes: Counter[Stop] = Counter()
    weights: Counter[tuple[Stop, Stop]] = Counter()
    for (origin, source, title, reach), number in routes.items():
        view, end = Stop("view", "", title), Stop("reach", reach, labels.REACH[reach])
        if source and drawn.has_edge(source, title):
            start = Stop("view", "", source)
        else:
            start = Stop("origin", origin, labels.ORIGIN[origin])
            sizes[start] += number
        sizes.update({view: number, end: number})
        weights.update({(start, view): number, (view, end): number})
    graph.add_nodes_from((stop, {"memories": size}) for stop, size in sizes.items())
    graph.add_weighted_edges_from((*edge, weight) for edge, weight in weights.items())
    return graph


def _copying(copied: Counter[tuple[str | None, str]], least: float) -> "nx.DiGraph[str]":
    """The copying between views that is drawn. Of two opposite directions, the larger is kept."""
    drawn: nx.DiGraph[str] = nx.DiGraph()
    drawn.add_nodes_from(title for _, title in copied)
    for (source, title), number in copied.most_common():
        if source and number >= least and not nx.has_path(drawn, title, source):
            drawn.add_edge(source, title)
    return drawn
