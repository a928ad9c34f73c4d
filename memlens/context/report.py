"""Everything that the Context page and `memlens context` say of one session."""

from collections import Counter
from dataclasses import dataclass

from memlens.context.builder import ContextBuilder
from memlens.context.near_misses import MOST_COMPARED, NearMisses, near_misses
from memlens.context.parts import Context
from memlens.context.searching import ArchiveSearch, archive_search
from memlens.context.usage import Spent, reach_totals, spending
from memlens.records import Claim, Reach
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot


@dataclass(frozen=True, slots=True)
class SessionReport:
    owner: str | None
    context: Context
    # One for each part.
    spent: list[Counter[Spent]]
    # The number of memories, and their characters.
    reach: dict[Reach, tuple[int, int]]
    # Each memory that is cut while one that disagrees with it is given, and that one.
    rivals: list[tuple[Claim, Claim]]
    archives: list[ArchiveSearch]
    misses: NearMisses


def report(
    snapshot: Snapshot,
    builder: ContextBuilder,
    question: str | None = None,
    most_compared: int = MOST_COMPARED,
) -> SessionReport:
    question = (question or "").strip()
    context = builder.build(question)
    archives = archive_search(snapshot, builder, question) if question else []
    misses = near_misses(snapshot, builder, archives, question, most_compared) if question else None
    return SessionReport(
        owner=builder.session.owner,
        context=context,
        spent=spending(snapshot, context.parts),
        reach=reach_totals(builder),
        rivals=_rivals(snapshot, builder),
        archives=archives,
        misses=misses or NearMisses([], None),
    )


def _rivals(snapshot: Snapshot, builder: ContextBuilder) -> list[tuple[Claim, Claim]]:
    own = {memory.id for memory in builder.memories}
    held = inventory(snapshot).by_id
    rows = snapshot.rows(
        """SELECT src, dst FROM links WHERE kind IN ('conflicts', 'supersedes')
           UNION SELECT dst, src FROM links WHERE kind = 'conflicts'
           UNION SELECT claim, related FROM findings WHERE rule = 'cut' AND related NOTNULL
           ORDER BY ALL"""
    )
    pairs = ((held[row["src"]], held[row["dst"]]) for row in rows if own.issuperset(row.values()))
    return [pair for pair in pairs if tuple(map(builder.reach, pair)) == ("cut", "standing")]
