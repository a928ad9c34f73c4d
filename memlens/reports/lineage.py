"""One statement's lineage as a graph: what was said, where it was saved and copied, what loads."""

from collections import deque
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

import networkx as nx

from memlens.language.dates import day
from memlens.records import Claim, Message, Reach
from memlens.records.conclusions import Correction
from memlens.reports import labels
from memlens.reports.counts import copies_of, correction_finding
from memlens.reports.findings import Problem, outlived, problems
from memlens.reports.graph_layout import Arrangement, arrange
from memlens.reports.trail import TrailStep, quotes, replacements, sources
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

# More than these make a picture that does not fit on a screen.
MOST_COPIES = 8
MOST_MEMORIES = 14
MOST_STEPS = 3
# A memory's second and later sources are drawn only while there are fewer boxes than this.
ROOMY = 14

NodeKind = Literal["message", "memory", "context", "end"]
# `stale` is an outdated copy's way into an answer.
EdgeKind = Literal["cited", "logged", "inferred", "supersedes", "reaches", "stale", "end"]
Standing = Literal["outdated", "correction", "unsaved", "superseded", "historical"]
_ENDS = {
    "session": "A conversation is named, but no passage was found",
    "file": "Its cited source is gone",
    "folder": "Only its folder is known",
}


@dataclass(frozen=True, slots=True)
class Node:
    # It goes in the address, so it holds none of the export's words.
    id: str
    kind: NodeKind
    heading: str
    text: str
    # Whose words they are.
    speaker: str = "unknown"
    standing: Standing | None = None
    record: Claim | Message | None = None


@dataclass(frozen=True, slots=True)
class Lineage:
    # Edges run from source to copy, and each has a `kind`.
    graph: "nx.DiGraph[str]"
    nodes: dict[str, Node]
    columns: list[str]
    arrangement: Arrangement
    # The correction that copies have outlived, or else the memory's most pressing problem.
    problem: Problem | None
    copies_left_out: int
    sources_left_out: int

    def through(self, name: str) -> set[str]:
        """A node, all that it came from and all that came from it."""
        descent = _descent(self.graph)
        return {name} | nx.ancestors(descent, name) | nx.descendants(descent, name)


def lineage(snapshot: Snapshot, memory: Claim) -> Lineage:
    alike, counted = inventory(snapshot).clusters[memory.cluster], copies_of(snapshot, memory)
    # A finding of repeats leaves out those made by design, so its number may not be the picture's.
    own = [
        problem
        for problem in problems(snapshot, memory.id)
        if problem.rule != "duplicate" or len(problem.memories) == len(counted)
    ]
    corrected = _outlived(snapshot, memory, alike)
    problem = corrected[1] if corrected else next(iter(own), None)
    opposed = [p.related for p in own[:1] if p.rule == "conflict" and p.related]
    stale = corrected[1].memories if corrected else []
    copies = list(dict.fromkeys([memory, *opposed, *stale, *alike]))
    builder = _LineageBuilder(snapshot, stale, corrected[0] if corrected else None)
    builder.add_all(copies[:MOST_COPIES])
    graph, nodes = builder.graph, builder.nodes
    column_of, columns = _columns(graph, nodes)
    left_out = sum(copy.id not in nodes for copy in stale or counted)
    arrangement = arrange(graph, column_of)
    return Lineage(graph, nodes, columns, arrangement, problem, left_out, len(builder.left_out))


def _outlived(
    snapshot: Snapshot, memory: Claim, alike: list[Claim]
) -> tuple[Correction, Problem] | None:
    """The correction that this memory survived, that it is, or that a copy of it survived."""
    if correction_finding(snapshot, memory):
        return outlived(snapshot, [memory])
    made = (p for p in problems(snapshot) if p.rule == "stale-copy" and p.related is memory)
    finding = next(made, None)
    return outlived(snapshot, finding.memories if finding else alike)


def _descent(graph: "nx.DiGraph[str]") -> "nx.DiGraph[str]":
    descent = graph.copy()
    descent.remove_edges_from(
        [(a, b) for a, b in graph.edges if graph[a][b]["kind"] == "supersedes"]
    )
    return descent


def _columns(graph: "nx.DiGraph[str]", nodes: dict[str, Node]) -> tuple[dict[str, int], list[str]]:
    """Each memory stands to the right of those that it was copied from."""
    memories = _descent(graph).subgraph(n for n, node in nodes.items() if node.kind == "memory")
    # Two entries can cite each other.
    merged = nx.condensation(memories)
    steps = {
        name: min(step, MOST_STEPS)
        for step, generation in enumerate(nx.topological_generations(merged), 1)
        for group in generation
        for name in merged.nodes[group]["members"]
    }
    titles = ["Source", "Saved", "Copied", "Copied again"][: max(steps.values()) + 1]
    ends = {name: len(titles) for name, node in nodes.items() if node.kind == "context"}
    column_of = dict.fromkeys(nodes, 0) | steps | ends
    return column_of, [*titles, "In answers"] if ends else titles


class _LineageBuilder:
    def __init__(
        self, snapshot: Snapshot, stale: list[Claim], correction: Correction | None
    ) -> None:
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self.nodes: dict[str, Node] = {}
        self.left_out: set[str] = set()
        self._snapshot, self._held = snapshot, inventory(snapshot)
        self._stale, self._correction = {memory.id for memory in stale}, correction
        self._waiting: deque[Claim] = deque()
        self._further: deque[tuple[Claim, TrailStep | Node]] = deque()

    def add_all(self, memories: list[Claim]) -> None:
        for memory in memories:
            self._memory(memory)
        if self._correction:
            self._add_correction(self._correction)
        while self._waiting or self._further:
            if self._waiting:
                self._follow(self._waiting.popleft())
            else:
                self._link(*self._further.popleft(), may_add=len(self.nodes) < ROOMY)
        self.left_out -= self.nodes.keys()

    def _add_correction(self, correction: Correction) -> None:
        old, new = self._memory(self._held.by_id[correction.old]), None
        if memory := self._held.by_id.get(correction.new or ""):
            new = self._memory(memory)
        elif rows := self._snapshot.rows("FROM messages WHERE id = ?", [correction.evidence]):
            said = Message(**rows[0])
            if words := correction.passage:
                new = self._add(_message(said, words, "correction"))
        if old and new:
            self.graph.add_edge(old, new, kind="supersedes")

    def _follow(self, memory: Claim) -> None:
        known: list[TrailStep | Node] = [*sources(self._snapshot, memory.id)]
        for citation in quotes(self._snapshot, memory.id):
            text = citation.quote or "A message that is not in this export"
            name = f"quote-{sha256(f'{citation.target} {text}'.encode()).hexdigest()[:14]}"
            who = labels.quoted_from(citation)
            known.append(Node(name, "message", who, text, citation.speaker or "unknown"))
        best, *others = known or [self._end(memory)]
        self._link(memory, best, may_add=True)
        self._further.extend((memory, source) for source in others)
        for replaced, replacement in replacements(self._snapshot, memory.id):
            new, old = self._memory(replacement), self._memory(replaced)
            if new and old:
                self.graph.add_edge(old, new, kind="supersedes")
        if memory.may_reach:
            is_stale = memory.id in self._stale or memory.status == "superseded"
            kind = "stale" if is_stale else "reaches"
            self.graph.add_edge(memory.id, self._context(memory.reach), kind=kind)

    def _link(self, memory: Claim, source: TrailStep | Node, may_add: bool) -> None:
        name = source.id if isinstance(source, Node) else source.source.id
        if name not in self.nodes and not (may_add and self._source(source)):
            self.left_out.add(name)
        elif isinstance(source, Node):
            self.graph.add_edge(name, memory.id, kind="end" if source.kind == "end" else "cited")
        else:
            self.graph.add_edge(name, memory.id, kind=source.link.basis)

    def _source(self, step: TrailStep | Node) -> str | None:
        if isinstance(step, Node):
            return self._add(step)
        source = step.source
        if isinstance(source, Claim):
            return self._memory(source)
        if isinstance(source, Message):
            return self._add(_message(source, step.link.passage or source.text))
        return self._add(Node(source.id, "message", labels.place(source), source.text))

    def _end(self, memory: Claim) -> Node:
        has_messages = self._snapshot.manifest.messages > 0
        unknown = "No source found" if has_messages else "This export holds no conversations"
        end = memory.trail_end if memory.trail_end in _ENDS else "none"
        return Node(f"end-{end}", "end", "Unknown", _ENDS.get(end, unknown))

    def _memory(self, memory: Claim) -> str | None:
        if memory.id in self.nodes:
            return memory.id
        if sum(node.kind == "memory" for node in self.nodes.values()) >= MOST_MEMORIES:
            return None
        self._waiting.append(memory)
        title, standing = self._held.title(memory.view), self._standing(memory)
        return self._add(
            Node(memory.id, "memory", title, memory.statement, standing=standing, record=memory)
        )

    def _standing(self, memory: Claim) -> Standing | None:
        if memory.id in self._stale:
            return "outdated"
        if memory.mark == "unsaved":
            return "unsaved"
        if memory.status != "current":
            return memory.status
        return "correction" if self._correction and self._correction.new == memory.id else None

    def _context(self, reach: Reach) -> str:
        return self._add(Node(reach, "context", "", labels.REACH[reach]))

    def _add(self, node: Node) -> str:
        self.nodes.setdefault(node.id, node)
        self.graph.add_node(node.id)
        return node.id


def _message(message: Message, passage: str, standing: Standing | None = None) -> Node:
    heading = labels.speaker(message) + (f", {day(message.time)}" if message.time else "")
    return Node(message.id, "message", heading, passage, message.speaker, standing, message)
