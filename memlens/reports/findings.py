"""Findings grouped into problems, the most pressing first."""

from collections import Counter
from dataclasses import dataclass

from memlens.memories import Memory, inventory
from memlens.records import REACHES, SEVERITIES, Severity
from memlens.remembering import per_snapshot
from memlens.store.snapshot import Snapshot

# The other rules are housekeeping, so they have no correction to test.
_ABOUT_TRUTH = ("stale-copy", "conflict", "overreach", "assistant-only", "unsourced", "expired")
MOST_OF_A_RULE = 3


@dataclass(frozen=True, slots=True)
class Problem:
    id: str
    rule: str
    severity: Severity
    headline: str
    detail: str
    memories: list[Memory]
    # The correction, or the newer side of a conflict.
    related: Memory | None

    @property
    def is_about_truth(self) -> bool:
        return self.rule in _ABOUT_TRUTH


def problems(snapshot: Snapshot, claim: str | None = None) -> list[Problem]:
    """Every problem, or those that involve one claim."""
    return list(_all(snapshot)) if claim is None else _read(snapshot, claim)


def most_pressing(found: list[Problem], limit: int = 5) -> list[Problem]:
    """One problem for each statement, since fixing it settles the others too.

    One rule takes more than `MOST_OF_A_RULE` places only if no other needs them.
    """
    chosen: list[Problem] = []
    covered: set[str] = set()
    rules: Counter[str] = Counter()
    for most in (MOST_OF_A_RULE, limit):
        for problem in found:
            if len(chosen) == limit:
                break
            clusters = {memory.cluster for memory in problem.memories}
            if rules[problem.rule] < most and not clusters <= covered:
                chosen.append(problem)
                covered |= clusters
                rules[problem.rule] += 1
    return sorted(chosen, key=_urgency)


@per_snapshot
def _all(snapshot: Snapshot) -> list[Problem]:
    return _read(snapshot, None)


def _read(snapshot: Snapshot, claim: str | None) -> list[Problem]:
    held = inventory(snapshot).by_id
    rows = snapshot.rows(
        """FROM findings
           WHERE $1 IS NULL OR card IN (SELECT card FROM findings WHERE claim = $1)""",
        [claim],
    )
    found: dict[str, Problem] = {}
    for row in rows:
        if (card := row["card"]) not in found:
            words, related = (row["headline"], row["detail"]), held.get(row["related"])
            found[card] = Problem(card, row["rule"], row["severity"], *words, [], related)
        found[card].memories.append(held[row["claim"]])
    return sorted(found.values(), key=_urgency)


def _urgency(problem: Problem) -> tuple[int, int, int]:
    exposure = min(REACHES.index(memory.reach) for memory in problem.memories)
    return SEVERITIES.index(problem.severity), exposure, -len(problem.memories)
