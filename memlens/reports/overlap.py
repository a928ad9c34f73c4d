"""Which views hold the same statements, and how many origins those copies really have."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from memlens.language.sentences import count
from memlens.records import Claim
from memlens.reports.findings import problems
from memlens.store.caching import per_snapshot
from memlens.store.inventory import Inventory, inventory
from memlens.store.snapshot import Snapshot


class StatementCopies(NamedTuple):
    copies: list[Claim]
    views: list[str]
    # Distinct pieces of evidence behind the copies. Repetition adds none.
    origins: int

    @property
    def tally(self) -> str:
        origins = count(self.origins, "origin") if self.origins else "origin unknown"
        return f"{count(len(self.copies), 'copy', 'copies')}, {origins}"


@dataclass(frozen=True, slots=True)
class Overlap:
    held: Inventory
    # The most copied first.
    statements: list[StatementCopies]
    # How many statements each view holds, the largest first.
    views: dict[str, int]
    # The statements that are in exactly these views.
    cells: dict[frozenset[str], list[StatementCopies]]
    # The statement of each copy, by its id.
    by_copy: dict[str, StatementCopies]
    # The copies that outlived a correction.
    outdated: set[str]

    @property
    def repeated(self) -> list[StatementCopies]:
        return [statement for statement in self.statements if statement.copies[1:]]

    @property
    def shared(self) -> list[frozenset[str]]:
        """The cells of two views or more: the fullest first, and then those of most views."""
        several = (views for views in self.cells if len(views) > 1)
        return sorted(several, key=lambda views: (-len(self.cells[views]), -len(views)))

    def only_in(self, view: str) -> list[StatementCopies]:
        return self.cells.get(frozenset([view]), [])


def overlap(snapshot: Snapshot, owner: str | None = None) -> Overlap:
    # The person can rule a copy in or out at any time, so these are part of the cache's key.
    stale = [[m.id for m in p.memories] for p in problems(snapshot) if p.rule == "stale-copy"]
    return _overlap(snapshot, owner, stale)


def statement_of(held: Inventory, copies: list[Claim]) -> StatementCopies:
    views = list({held.title(memory.view): None for memory in copies})
    # A copy that is itself the end of other copies' trails is their one origin.
    return StatementCopies(copies, views, len({m.evidence for m in copies if m.evidence}))


@per_snapshot
def _overlap(snapshot: Snapshot, owner: str | None, stale: list[list[str]]) -> Overlap:
    held = inventory(snapshot).of_owner(owner) if owner else inventory(snapshot)
    survivors = [[held.by_id[name] for name in names if name in held.by_id] for names in stale]
    statements = [statement_of(held, copies) for copies in _grouped(held, survivors)]
    statements.sort(key=lambda statement: -len(statement.copies))
    cells: dict[frozenset[str], list[StatementCopies]] = {}
    for statement in statements:
        cells.setdefault(frozenset(statement.views), []).append(statement)
    views = Counter(view for statement in statements for view in statement.views)
    # An entry that says two things can be in two statements. It opens the one that it leads.
    by_copy = {copy.id: statement for statement in statements for copy in statement.copies}
    by_copy |= {statement.copies[0].id: statement for statement in statements}
    outdated = {name for names in stale for name in names}
    return Overlap(held, statements, dict(views.most_common()), cells, by_copy, outdated)


def _grouped(held: Inventory, survivors: list[list[Claim]]) -> list[list[Claim]]:
    """Alike entries together. A correction's search finds more copies than likeness does."""
    alike = {
        name: [memory for memory in copies if memory.is_held and memory.mark != "unsaved"]
        for name, copies in held.clusters.items()
    }
    corrected: dict[str, list[Claim]] = {}
    for copies in filter(None, survivors):
        corrected.setdefault(copies[0].cluster, copies)
    taken = {memory for copies in corrected.values() for memory in copies}
    groups = [
        list(dict.fromkeys([*copies, *alike.pop(name)])) for name, copies in corrected.items()
    ]
    rest = (sorted(copies, key=taken.__contains__) for copies in alike.values())
    return groups + [copies for copies in rest if copies and copies[0] not in taken]
