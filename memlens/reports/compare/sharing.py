"""Shared and team memory: whose fact it is, who wrote it and who receives it."""

from dataclasses import dataclass

from memlens.records import Claim
from memlens.store.inventory import Inventory, inventory
from memlens.store.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class Shared:
    memory: Claim
    about: str | None
    writer: str | None
    receivers: str | None


@dataclass(frozen=True, slots=True)
class Sharing:
    # Empty unless the export tells writers, owners or audiences apart.
    memories: list[Shared]
    conflicts: list[tuple[Shared, Shared]]


def sharing(snapshot: Snapshot) -> Sharing:
    held = inventory(snapshot)
    current = held.current
    # A service that names its person keeps other people's memory in the same views.
    team = any(m.writer or m.view.audience or (m.about and m.view.person) for m in current)
    if not (held.owners[1:] or team):
        return Sharing([], [])
    by_id = {memory.id: _shared(held, memory) for memory in current}
    links = snapshot.rows("SELECT src, dst FROM links WHERE kind = 'conflicts'")
    pairs = ((by_id[link["src"]], by_id[link["dst"]]) for link in links)
    between_writers = [(first, other) for first, other in pairs if first.writer != other.writer]
    return Sharing(list(by_id.values()), between_writers)


def _shared(held: Inventory, memory: Claim) -> Shared:
    view = memory.view
    own = (view.person or "You") if view.about_person else None
    about = memory.about or (f"Project {memory.project}" if memory.project else own)
    everyone = "Every owner in this export" if held.owners[1:] else None
    receivers = view.audience or view.owner or everyone
    return Shared(memory, about, memory.writer, receivers if memory.may_reach else "Nobody")
