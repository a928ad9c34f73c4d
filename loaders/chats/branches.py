"""Lays out a chat's tree of edits and regenerations as one sequence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any


@dataclass(slots=True, eq=False)
class Node:
    id: str
    parent: str | None
    time: datetime | None
    # The person speaks here.
    opens_turn: bool
    message: dict[str, Any]
    undone: bool = False
    # For ordering only: never missing, and never before the parent's.
    clock: datetime = datetime.min


Children = dict[str, list[Node]]


def in_order(nodes: Sequence[Node], current: str | None, start: datetime | None) -> list[Node]:
    """Every node once, with those off the path to `current` (or to the newest leaf) undone.

    All the answers to one turn come before any later turn, so that the nearest earlier words of
    the person's are always the ones that a message answered.
    """
    known = {node.id for node in nodes}
    # Edits of the first message are siblings even if the export leaves their parent out.
    absent = dict.fromkeys(n.parent for n in nodes if n.parent and n.parent not in known)
    every = [*(Node(name, None, None, False, {}) for name in absent), *nodes]
    children: Children = defaultdict(list)
    for node in every:
        if node.parent:
            children[node.parent].append(node)
    trees = list(_trees(every, children, start or datetime.min))
    trees.sort(key=lambda tree: tree[-1].clock)
    ordered: list[Node] = []
    for tree in trees:
        _mark_undone(tree, children, current)
        ordered += _by_turn(tree[0], children)
    return [node for node in ordered if node.message]


def _trees(nodes: list[Node], children: Children, start: datetime) -> Iterator[list[Node]]:
    """Each connected part, parents first. A sound chat has one."""
    reached: set[Node] = set()
    for root in (*(node for node in nodes if not node.parent), *nodes):
        if root in reached:
            continue
        if root.parent:
            # Only a circle of parents leaves a node unreached; this cuts it open.
            children[root.parent].remove(root)
            root.parent = None
        root.clock = root.time or start
        tree = [root]
        for node in tree:
            for child in children.get(node.id, ()):
                child.clock = max(node.clock, child.time or node.clock)
                tree.append(child)
        reached.update(tree)
        yield tree


def _mark_undone(tree: list[Node], children: Children, current: str | None) -> None:
    by_id = {node.id: node for node in tree}
    below = [by_id.get(current or "", tree[0])]
    for node in below:
        below += children.get(node.id, ())
    for node in tree:
        node.undone = True
    kept: Node | None = max(reversed(below), key=lambda node: node.clock)
    while kept:
        kept.undone = False
        kept = by_id.get(kept.parent or "")


def _by_turn(root: Node, children: Children) -> Iterator[Node]:
    turns = [root]
    while turns:
        waiting, later = [turns.pop()], list[Node]()
        while waiting:
            node = waiting.pop()
            yield node
            for child in _for_a_stack(children.get(node.id, [])):
                (later if child.opens_turn else waiting).append(child)
        turns += _for_a_stack(later)


def _for_a_stack(nodes: list[Node]) -> list[Node]:
    """Sort siblings so that popping gives abandoned ones, oldest first, and then the kept one."""
    if len(nodes) < 2:
        return nodes
    return sorted(nodes, key=lambda node: (not node.undone, node.clock))[::-1]
