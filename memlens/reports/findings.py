"""Findings grouped into problems, the most pressing first."""

from collections import Counter
from dataclasses import dataclass

from memlens.analysis.copies.cards import stale_copy_card
from memlens.analysis.copies.search import corrections, decided_corrections, survivors
from memlens.errors import MemlensError
from memlens.records import REACHES, SEVERITIES, Claim, Severity
from memlens.records.conclusions import Correction
from memlens.store.caching import per_snapshot
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

# The other rules are housekeeping, so they have no correction to test.
_ABOUT_TRUTH = ("stale-copy", "conflict", "overreach", "assistant-only", "unsourced", "expired")
MOST_OF_A_RULE = 3
# Each value has a high card of its own, and a folder can hold dozens.
_TOP = 10


@dataclass(frozen=True, slots=True)
class Problem:
    id: str
    rule: str
    severity: Severity
    headline: str
    detail: str
    memories: list[Claim]
    # The correction, or the newer side of a conflict.
    related: Claim | None

    @property
    def is_about_truth(self) -> bool:
        return self.rule in _ABOUT_TRUTH


def problems(snapshot: Snapshot, claim: str | None = None) -> list[Problem]:
    """Every problem, or those that involve one claim."""
    stored = list(_all(snapshot)) if claim is None else _read(snapshot, claim)
    if not (settled := _settled(snapshot)):
        return stored
    own = (p for p in settled.values() if p and claim in (None, *(m.id for m in p.memories)))
    return _in_order([*(p for p in stored if p.id not in settled), *own])


def outlived(snapshot: Snapshot, memories: list[Claim]) -> tuple[Correction, Problem] | None:
    """The correction that these memories are, or survived, with the copies that are left of it."""
    rows, own = {row.id: row for row in corrections(snapshot)}, {m.id for m in memories}
    for problem in (problem for problem in problems(snapshot) if problem.id in rows):
        if not own.isdisjoint([rows[problem.id].old, *(m.id for m in problem.memories)]):
            return rows[problem.id], problem
    return None


def problem_named(snapshot: Snapshot, card: str) -> Problem:
    """The problem whose card's id starts with `card`. Exactly one must match."""
    start = f"card-{card.strip().removeprefix('card-')}"
    matches = [problem for problem in problems(snapshot) if problem.id.startswith(start)]
    if len(matches) != 1:
        problem = "Several findings match" if matches else "This export has no finding"
        raise MemlensError(f"{problem} “{card}”. `memlens check` lists them.")
    return matches[0]


def most_pressing(ranked: list[Problem], limit: int = 5) -> list[Problem]:
    """The top problems, one for each statement, since fixing it settles the others too.

    One rule takes more than `MOST_OF_A_RULE` places only if no other needs them.
    """
    chosen: list[Problem] = []
    covered: set[str] = set()
    rules: Counter[str] = Counter()
    for most in (MOST_OF_A_RULE, limit):
        for problem in ranked:
            if len(chosen) == limit:
                break
            clusters = {memory.cluster for memory in problem.memories}
            if rules[problem.rule] < most and not clusters <= covered:
                chosen.append(problem)
                covered |= clusters
                rules[problem.rule] += 1
    return sorted(chosen, key=_urgency)


def _settled(snapshot: Snapshot) -> dict[str, Problem | None]:
    """By card, the corrections whose copies the person has ruled on since the analysis."""
    kept, by_card = _settled_cache(snapshot), {}
    for correction, decided in decided_corrections(snapshot):
        if (correction.id, decided) not in kept:
            kept[correction.id, decided] = _stale_copies(snapshot, correction)
        by_card[correction.id] = kept[correction.id, decided]
    return by_card


@per_snapshot
def _settled_cache(_snapshot: Snapshot) -> dict[tuple[str, int], Problem | None]:
    return {}


def _stale_copies(snapshot: Snapshot, correction: Correction) -> Problem | None:
    held = inventory(snapshot).by_id
    if not (copies := survivors(snapshot, correction)):
        return None
    card = stale_copy_card(correction, held[correction.old], copies)
    memories = [memory for memory in copies if memory.id in held] or [held[correction.old]]
    return Problem(correction.id, "stale-copy", *card, memories, held.get(correction.new or ""))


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
    by_card: dict[str, Problem] = {}
    for row in rows:
        if (card := row["card"]) not in by_card:
            words, related = (row["headline"], row["detail"]), held.get(row["related"])
            by_card[card] = Problem(card, row["rule"], row["severity"], *words, [], related)
        by_card[card].memories.append(held[row["claim"]])
    return _in_order(list(by_card.values()))


def _in_order(unsorted: list[Problem]) -> list[Problem]:
    """By urgency, but no rule keeps the others out of the top with its fourth card and on."""
    ranked = sorted(unsorted, key=_urgency)
    seen: Counter[str] = Counter()
    top = []
    for problem in ranked:
        seen[problem.rule] += 1
        if seen[problem.rule] <= MOST_OF_A_RULE and problem.severity != "low":
            top.append(problem)
    placed = {problem.id for problem in top[:_TOP]}
    return top[:_TOP] + [problem for problem in ranked if problem.id not in placed]


def _urgency(problem: Problem) -> tuple[int, int, int]:
    exposure = min(REACHES.index(memory.reach) for memory in problem.memories)
    length = sum(len(memory.text) for memory in problem.memories)
    return SEVERITIES.index(problem.severity), exposure, -length
