"""What two assistants agree on, disagree on, and only one knows."""

from dataclasses import dataclass, field

from memlens.language.compare import framed, relation
from memlens.language.index import WordIndex
from memlens.language.statement import Cast, read
from memlens.meaning.choice import at_hand
from memlens.meaning.judge import Judge
from memlens.memories import Inventory, Memory

CANDIDATES = 8
# A page waits for this, so further pairs are compared by their words.
MOST_JUDGED = 200
# A statement is compared in this many of its wordings.
WORDINGS = 4


@dataclass(slots=True)
class Agreement:
    agree: list[tuple[Memory, Memory]] = field(default_factory=list)
    disagree: list[tuple[Memory, Memory]] = field(default_factory=list)
    only_first: list[Memory] = field(default_factory=list)
    only_second: list[Memory] = field(default_factory=list)


def agreement(first: Inventory, second: Inventory) -> Agreement:
    """Judged on what can reach an answer. An assistant with two opposite memories can do both."""
    person = first.cast.person | second.cast.person
    cast = Cast(person, (first.cast.others | second.cast.others) - person)
    ours, theirs = _wordings(first), _wordings(second)
    their_statements = [read(memory.text, cast, memory.about) for memory in theirs]
    index = WordIndex(statement.whole.topic.keys() for statement in their_statements)
    pairs: dict[str, dict[tuple[str, str], tuple[Memory, Memory]]] = {"same": {}, "conflict": {}}
    shortlist = [
        (memory, theirs[number], (statement, their_statements[number]))
        for memory in ours
        if (statement := read(memory.text, cast, memory.about))
        for number, _ in index.search(framed(statement.whole.topic.keys()), CANDIDATES, effort=600)
    ]
    asked = [statements for *_, statements in shortlist]
    verdicts = Judge(at_hand(), cast).relations(asked[:MOST_JUDGED])
    verdicts += [relation(*statements) for statements in asked[MOST_JUDGED:]]
    for (memory, other, _), verdict in zip(shortlist, verdicts, strict=True):
        if verdict != "unrelated":
            pairs[verdict].setdefault((memory.cluster, other.cluster), (memory, other))
    matched = [*pairs["same"], *pairs["conflict"]]
    return Agreement(
        agree=[pair for key, pair in pairs["same"].items() if key not in pairs["conflict"]],
        disagree=list(pairs["conflict"].values()),
        only_first=_unmatched(ours, {cluster for cluster, _ in matched}),
        only_second=_unmatched(theirs, {cluster for _, cluster in matched}),
    )


def _wordings(held: Inventory) -> list[Memory]:
    found = []
    for copies in held.clusters.values():
        distinct: dict[str, Memory] = {}
        for memory in copies:
            if memory.may_reach and memory.status == "current":
                distinct.setdefault(memory.text, memory)
        found += list(distinct.values())[:WORDINGS]
    return found


def _unmatched(wordings: list[Memory], matched: set[str]) -> list[Memory]:
    first: dict[str, Memory] = {}
    for memory in wordings:
        if memory.cluster not in matched:
            first.setdefault(memory.cluster, memory)
    return sorted(first.values(), key=lambda memory: not memory.view.about_person)
