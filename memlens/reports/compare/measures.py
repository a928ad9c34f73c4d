"""The same few measurements of any export."""

from collections import Counter
from dataclasses import dataclass

from memlens.context import Session, context_builder
from memlens.reports.overview import missing_memory, reading, remembered, takes_a_list
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Measures:
    name: str
    layouts: list[str]
    memories: int
    statements: int
    copies_per_statement: float | None
    from_person: int
    # None if the export holds nothing that a memory could be traced to.
    share_from_person: float | None
    # For the owner who gets the most. Memory of unknown reach is counted apart.
    # None if the export leaves memory out.
    standing_characters: int | None
    unknown_reach_characters: int
    messages: int
    characters_by_role: dict[str, int]


def measure(snapshot: Snapshot) -> Measures:
    held = inventory(snapshot)
    current = remembered(held)
    statements = len({memory.cluster for memory in current})
    [said] = snapshot.rows(
        "SELECT count(*) AS messages, sum(length(text)) AS size FROM messages WHERE NOT from_memory"
    )
    by_role: Counter[str] = Counter()
    for memory in (memory for memory in held.memories if memory.is_held):
        by_role[memory.view.role] += len(memory.text)
    by_role["conversations"] += said["size"] or 0
    traceable = current and (said["messages"] or any(m.origin != "unknown" for m in current))
    from_person = sum(memory.origin == "user" for memory in current)
    standing = [memory for memory in held.memories if memory.reach == "standing"]
    owners: list[str | None] = [*held.owners] or [None]
    contexts = (context_builder(snapshot, Session(owner=owner)).build() for owner in owners)
    left_out = missing_memory(snapshot) or (takes_a_list(snapshot) and not standing)
    return Measures(
        name=snapshot.name,
        layouts=snapshot.layouts,
        memories=len(current),
        statements=statements,
        copies_per_statement=round(len(current) / statements, 2) if statements else None,
        from_person=from_person,
        share_from_person=round(from_person / len(current), 3) if traceable else None,
        standing_characters=None if left_out else max(c.standing_size for c in contexts),
        unknown_reach_characters=sum(len(m.text) for m in held.current if m.reach == "unknown"),
        messages=reading(snapshot).messages,
        characters_by_role=dict(+by_role),
    )
