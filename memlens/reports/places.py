"""Where some memories lie, with their words, as a list that a person can read."""

from collections import defaultdict
from dataclasses import dataclass

from memlens.language.sentences import count, shorten
from memlens.records import Claim
from memlens.reports.findings import Problem
from memlens.reports.labels import REACH, STATUS

LONGEST_WORDS = 160


@dataclass(frozen=True, slots=True)
class Place:
    """The memories of one file that have the same words and the same reach."""

    memories: list[Claim]

    @property
    def where(self) -> str:
        return f"{_where(self.memories)} ({state(self.memories[0])})"

    @property
    def words(self) -> str:
        return shorten(self.memories[0].statement, LONGEST_WORDS)


def state(memory: Claim) -> str:
    status = "" if memory.status == "current" else f"{STATUS[memory.status]}; "
    return (status + REACH[memory.reach]).lower()


def places(memories: list[Claim]) -> list[Place]:
    """File by file, and in each file from the top."""
    alike: dict[tuple[str, str, str], list[Claim]] = defaultdict(list)
    for own in _by_file(memories):
        for memory in own:
            alike[memory.path, memory.statement, state(memory)].append(memory)
    return list(map(Place, alike.values()))


def at_fault(problem: Problem) -> list[Claim]:
    # A full budget is the fault of its file, and not of the entry that carries the finding.
    return [] if problem.rule == "over-budget" else problem.memories


def places_of(problem: Problem) -> list[Place]:
    return places(at_fault(problem))


def without_words(listed: list[Place]) -> list[str]:
    """The same places in one line for each file."""
    return list(map(_where, _by_file([memory for place in listed for memory in place.memories])))


def _by_file(memories: list[Claim]) -> list[list[Claim]]:
    by_path: dict[str, list[Claim]] = defaultdict(list)
    for memory in memories:
        by_path[memory.path].append(memory)
    return [sorted(own, key=lambda memory: memory.line or 0) for own in by_path.values()]


def _where(memories: list[Claim]) -> str:
    first = memories[0]
    if memories[1:] and not all(memory.line for memory in memories):
        return f"{first.path}, {count(len(memories), 'entry', 'entries')}"
    lines = sorted({memory.line or 0 for memory in memories})
    if not lines[1:]:
        return first.place
    runs: list[list[int]] = []
    for line in lines:
        if runs and runs[-1][1] == line - 1:
            runs[-1][1] = line
        else:
            runs.append([line, line])
    return f"{first.path}, lines " + ", ".join(f"{a}–{b}" if a < b else str(a) for a, b in runs)
