"""Which views hold the same statements, and how many origins those copies really have."""

from collections import Counter
from itertools import permutations
from typing import NamedTuple

from memlens.language.sentences import count
from memlens.records import Claim
from memlens.store.inventory import MOST_VIEWS, Inventory, inventory
from memlens.store.snapshot import Snapshot

# Statements by the titles of two views.
Matrix = dict[str, dict[str, int]]


class StatementCopies(NamedTuple):
    copies: list[Claim]
    views: list[str]
    # Distinct pieces of evidence behind the copies. Repetition adds none.
    origins: int

    @property
    def tally(self) -> str:
        origins = count(self.origins, "origin") if self.origins else "origin unknown"
        return f"{count(len(self.copies), 'copy', 'copies')}, {origins}"


def overlap(
    snapshot: Snapshot, owner: str | None = None
) -> tuple[Inventory, list[StatementCopies], Matrix]:
    held = inventory(snapshot).of_owner(owner) if owner else inventory(snapshot)
    grouped = statements(held)
    return held, grouped, matrix(held, grouped)


def statement_of(held: Inventory, copies: list[Claim]) -> StatementCopies:
    views = list({held.title(memory.view): None for memory in copies})
    # A copy that is itself the end of other copies' trails is their one origin.
    return StatementCopies(copies, views, len({m.evidence for m in copies if m.evidence}))


def statements(held: Inventory) -> list[StatementCopies]:
    """Each statement with its copies, the most copied first."""
    kept = ([m for m in copies if m.is_held] for copies in held.clusters.values())
    grouped = [statement_of(held, copies) for copies in kept if copies]
    return sorted(grouped, key=lambda statement: -len(statement.copies))


def matrix(held: Inventory, grouped: list[StatementCopies]) -> Matrix:
    """Statements shared by each pair of views. The diagonal counts those that no other holds."""
    shared: Counter[tuple[str, str]] = Counter()
    sizes: Counter[str] = Counter()
    for views, number in Counter(tuple(statement.views) for statement in grouped).items():
        pairs = permutations(views, 2) if views[1:] else [(views[0], views[0])]
        shared.update(dict.fromkeys(pairs, number))
        sizes.update(dict.fromkeys(views, number))
    present = dict(sizes.most_common(MOST_VIEWS))
    names = [title for title in dict.fromkeys(map(held.title, held.views)) if title in present]
    return {row: {column: shared[row, column] for column in names} for row in names}


def in_cell(grouped: list[StatementCopies], first: str, second: str) -> list[StatementCopies]:
    if first == second:
        return [statement for statement in grouped if statement.views == [first]]
    return [s for s in grouped if first in s.views and second in s.views]
