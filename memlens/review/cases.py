"""A case: one statement, with its copies and everything that was found wrong with it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from memlens.records import Claim, stable_id
from memlens.records.conclusions import APPROVED_RULE
from memlens.reports.findings import Problem, problems
from memlens.reports.history.matching import same_owner
from memlens.reports.trail import replacements
from memlens.review.imports import digest
from memlens.store.caching import per_snapshot
from memlens.store.inventory import by_exposure, inventory
from memlens.store.snapshot import Snapshot

CONTRADICTIONS = ("stale-copy", "conflict")


@dataclass(slots=True, eq=False)
class Case:
    memory: Claim
    copies: list[Claim]
    problems: list[Problem] = field(default_factory=list)

    @property
    def wordings(self) -> list[str]:
        return sorted({digest(copy.text) for copy in (self.memory, *self.copies)})

    @property
    def findings(self) -> dict[str, Problem]:
        """Its findings, each by a name that it keeps in later imports until its cause changes."""
        return {self._name(problem): problem for problem in self.problems}

    @property
    def against(self) -> list[Problem]:
        """The findings that contradict it. The later side of a conflict is not in doubt."""
        contradictions = (problem for problem in self.problems if problem.rule in CONTRADICTIONS)
        return [p for p in contradictions if not (p.related in self.copies and _is_dated(p))]

    @property
    def correction(self) -> Claim | None:
        """The memory that replaced it, or that disagrees and was written later."""
        later = (p.related for p in self.against if p.rule == "stale-copy" or _is_dated(p))
        return next(filter(None, later), None)

    def has(self, *rules: str) -> bool:
        return any(problem.rule in rules for problem in self.problems)

    def _name(self, problem: Problem) -> str:
        if problem.rule not in CONTRADICTIONS:
            return problem.rule
        others = [problem.related, *problem.memories]
        other = next((m.text for m in others if m and m not in self.copies), problem.detail)
        return stable_id(problem.rule, digest(other))


class Cases:
    def __init__(self, snapshot: Snapshot) -> None:
        self._held = inventory(snapshot)
        self._by_cluster: dict[str, Case] = {}
        reported = list(filter(None, map(_without_the_guide, problems(snapshot))))
        for problem in reported:
            if problem.rule == "stale-copy":
                self._join(snapshot, problem)
        flagged: dict[Case, None] = {}
        for problem in reported:
            for case in dict.fromkeys(map(self.of, problem.memories)):
                case.problems.append(problem)
                if problem.rule != "conflict" or problem in case.against:
                    flagged[case] = None
        # The most pressing first.
        self.flagged = list(flagged)

    def of(self, memory: Claim) -> Case:
        if memory.cluster not in self._by_cluster:
            members = self._held.clusters[memory.cluster]
            self._by_cluster[memory.cluster] = Case(members[0], [m for m in members if m.is_held])
        return self._by_cluster[memory.cluster]

    def worded(self, wordings: Iterable[str], owner: str | None) -> list[Claim]:
        """The memories in any of these wordings, the most exposed first."""
        memories = [memory for wording in wordings for memory in self._by_wording.get(wording, ())]
        return by_exposure([m for m in memories if same_owner(owner, m.owner)])

    @cached_property
    def _by_wording(self) -> dict[str, list[Claim]]:
        by_wording = defaultdict(list)
        for memory in self._held.exposed:
            by_wording[digest(memory.text)].append(memory)
        return by_wording

    def _join(self, snapshot: Snapshot, problem: Problem) -> None:
        """Makes the surviving copies of one correction one case, however each is worded."""
        survivors = [m for m in problem.memories if m.cluster not in self._by_cluster]
        clusters = list(dict.fromkeys(memory.cluster for memory in survivors))
        if not clusters:
            return
        changes = replacements(snapshot, problem.related.id) if problem.related else []
        corrected = {old.text for old, _ in changes}
        lead = next((m for m in survivors if m.text in corrected), survivors[0])
        copies = [m for name in clusters for m in self._held.clusters[name] if m.is_held]
        self._by_cluster |= dict.fromkeys(clusters, Case(lead, by_exposure(copies)))


@per_snapshot
def cases(snapshot: Snapshot) -> Cases:
    return Cases(snapshot)


def _without_the_guide(problem: Problem) -> Problem | None:
    """The finding without exported guide rules, which are repeats with no chat by design."""
    fewest = {"duplicate": 2, "unsourced": 1}.get(problem.rule)
    others = [memory for memory in problem.memories if APPROVED_RULE not in memory.text]
    if not fewest or len(others) == len(problem.memories):
        return problem
    return replace(problem, memories=others) if len(others) >= fewest else None


def _is_dated(conflict: Problem) -> bool:
    """True if the export shows that the related memory is the later side."""
    if not (later := conflict.related and conflict.related.written_at):
        return False
    return any(m.written_at and m.written_at < later for m in conflict.memories)
