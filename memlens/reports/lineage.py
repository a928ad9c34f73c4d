"""One statement's lineage as a graph: message, note, view, context."""

from dataclasses import dataclass
from typing import Literal

import networkx as nx

from memlens.language.dates import day
from memlens.records import Claim, Message, Reach
from memlens.reports import labels
from memlens.reports.graph_layout import Arrangement, arrange
from memlens.reports.trail import TrailStep, quotes, replacements, sources
from memlens.store.inventory import Inventory, inventory
from memlens.store.snapshot import Snapshot

# More copies than this make a picture that cannot be read.
MOST_COPIES = 10
MOST_CLAIMS = 24

NodeKind = Literal["message", "memory", "context", "end"]
EdgeKind = Literal["cited", "logged", "inferred", "supersedes", "reaches", "end"]
_STAGE_TITLES = {"note": "Notes", "memory": "Memory", "derived": "Summaries"}
_ENDS = {
    "session": "A conversation is named, but no passage was found",
    "file": "Its cited source is gone",
    "folder": "Only its folder is known",
}


@dataclass(frozen=True, slots=True)
class Node:
    id: str
    kind: NodeKind
    heading: str
    text: str
    column: str
    # Whose words they are, or for context the reach.
    tone: str = "unknown"
    outdated: bool = False
    message: Message | None = None


@dataclass(frozen=True, slots=True)
class Lineage:
    # Edges run from source to copy, and each has a `kind`.
    graph: "nx.DiGraph[str]"
    nodes: dict[str, Node]
    columns: list[str]
    arrangement: Arrangement
    # The chosen memory, all that it came from and all that came from it.
    highlighted: set[str]
    left_out: int


def lineage(snapshot: Snapshot, memory: Claim) -> Lineage:
    builder = _LineageBuilder(snapshot, inventory(snapshot))
    copies = [memory, *(m for m in builder.held.clusters[memory.cluster] if m is not memory)]
    builder.add_all(copies[:MOST_COPIES])
    graph, nodes = builder.graph, builder.nodes
    present = {node.column for node in nodes.values()}
    columns = [c for c in ("Source", *_STAGE_TITLES.values(), "Context") if c in present]
    descent = nx.subgraph_view(graph, filter_edge=lambda a, b: graph[a][b]["kind"] != "supersedes")
    highlighted = (
        {memory.id} | nx.ancestors(descent, memory.id) | nx.descendants(descent, memory.id)
    )
    left_out = sum(copy.id not in nodes for copy in copies)
    arrangement = arrange(graph, {name: columns.index(n.column) for name, n in nodes.items()})
    return Lineage(graph, nodes, columns, arrangement, highlighted, left_out)


class _LineageBuilder:
    def __init__(self, snapshot: Snapshot, held: Inventory) -> None:
        self.held = held
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self.nodes: dict[str, Node] = {}
        self._snapshot = snapshot
        self._waiting: list[Claim] = []

    def add_all(self, memories: list[Claim]) -> None:
        for memory in memories:
            self._memory(memory)
        for memory in self._waiting:
            self._add_sources(memory)
            self._add_changes(memory)
            if memory.may_reach:
                self._edge(memory.id, self._context(memory.reach), "reaches")

    def _add_sources(self, memory: Claim) -> None:
        steps, cited = sources(self._snapshot, memory.id), quotes(self._snapshot, memory.id)
        for step in steps[:3]:
            if name := self._source(step):
                self._edge(name, memory.id, step.link.basis)
        for citation in cited[:3]:
            text = citation.quote or "A message that is not in this export"
            name, tone = f"quote {citation.target} {text}", citation.speaker or "unknown"
            self._add(Node(name, "message", labels.quoted_from(citation), text, "Source", tone))
            self._edge(name, memory.id, "cited")
        if not steps and not cited:
            has_messages = self._snapshot.manifest.messages > 0
            unknown = "No source found" if has_messages else "This export cannot tell the source"
            text = _ENDS.get(memory.trail_end, unknown)
            self._edge(self._add(Node(text, "end", "Trail ends", text, "Source")), memory.id, "end")

    def _add_changes(self, memory: Claim) -> None:
        for replaced, replacement in replacements(self._snapshot, memory.id):
            new, old = self._memory(replacement), self._memory(replaced)
            if new and old:
                self._edge(old, new, "supersedes")

    def _source(self, step: TrailStep) -> str | None:
        source = step.source
        if isinstance(source, Claim):
            return self._memory(source)
        if not isinstance(source, Message):
            heading = labels.place(source)
            return self._add(Node(source.id, "message", heading, source.text, "Source"))
        heading = labels.speaker(source) + (f", {day(source.time)}" if source.time else "")
        text = step.link.passage or source.text
        return self._add(
            Node(source.id, "message", heading, text, "Source", source.speaker, message=source)
        )

    def _memory(self, memory: Claim) -> str | None:
        if memory.id not in self.nodes:
            if len(self._waiting) >= MOST_CLAIMS:
                return None
            self._waiting.append(memory)
        outdated = memory.status != "current"
        state = f" · {labels.STATUS[memory.status].lower()}" if outdated else ""
        heading, column = self.held.title(memory.view) + state, _STAGE_TITLES[memory.view.stage]
        text = memory.statement
        return self._add(Node(memory.id, "memory", heading, text, column, memory.origin, outdated))

    def _context(self, reach: Reach) -> str:
        return self._add(Node(reach, "context", "", labels.REACH[reach], "Context", reach))

    def _add(self, node: Node) -> str:
        self.nodes.setdefault(node.id, node)
        self.graph.add_node(node.id)
        return node.id

    def _edge(self, start: str, end: str, kind: EdgeKind) -> None:
        self.graph.add_edge(start, end, kind=kind)
