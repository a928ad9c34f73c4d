"""What two assistants agree on, disagree on, and only one knows."""

from dataclasses import dataclass, field

from memlens.judging.choice import if_downloaded
from memlens.judging.headed_text import HeadedText
from memlens.judging.judge import Judge
from memlens.language.index import WordIndex
from memlens.language.statement import People, read
from memlens.language.words import framed
from memlens.records import Claim
from memlens.store.inventory import Inventory

CANDIDATES = 8
# A page waits for this, so further pairs are compared by their words.
MOST_JUDGED = 120
# On each side, those most likely to shape an answer. The rest can only match word for word.
MOST_COMPARED = 600
# A statement is compared in this many of its wordings.
WORDINGS = 4
_LEFT_OUT = (
    "Of each, the {most:,} memories most likely to shape an answer were compared closely. The "
    "other {left_out:,} were only matched word for word."
)


@dataclass(slots=True)
class Agreement:
    agree: list[tuple[Claim, Claim]] = field(default_factory=list)
    disagree: list[tuple[Claim, Claim]] = field(default_factory=list)
    only_first: list[Claim] = field(default_factory=list)
    only_second: list[Claim] = field(default_factory=list)
    # What a limit on effort left out.
    note: str | None = None


def agreement(first: Inventory, second: Inventory, most: int = MOST_COMPARED) -> Agreement:
    """Compare the memories that can reach an answer in two exports.

    An assistant with two opposite memories can both agree and disagree with the other.
    """
    ours, theirs = _wordings(first), _wordings(second)
    sides = first.people_among(first.exposed[:most]), second.people_among(second.exposed[:most])
    person = sides[0].person | sides[1].person
    people = People(person, (sides[0].others | sides[1].others) - person)
    by_text = {memory.statement: memory for memory in theirs}
    verbatim = [(m, by_text[m.statement], "same") for m in ours if m.statement in by_text]
    pairs: dict[str, dict[tuple[str, str], tuple[Claim, Claim]]] = {"same": {}, "conflict": {}}
    alike, models = _shortlist(ours[:most], theirs[:most], people), if_downloaded()
    entries = [
        (HeadedText(a.text, about=a.about), HeadedText(b.text, about=b.about)) for a, b in alike
    ]
    verdicts = Judge(models, people).relations(entries, MOST_JUDGED)
    judged = ((*pair, verdict) for pair, verdict in zip(alike, verdicts, strict=True))
    for memory, other, verdict in (*judged, *verbatim):
        if verdict != "unrelated":
            pairs[verdict].setdefault((memory.cluster, other.cluster), (memory, other))
    matched = [*pairs["same"], *pairs["conflict"]]
    left_out = len(ours[most:]) + len(theirs[most:])
    notes = [_LEFT_OUT.format(most=most, left_out=left_out)] if left_out else []
    if models and (unread := len(alike[MOST_JUDGED:])):
        notes.append(f"Pairs that were less alike, and were compared by words alone: {unread:,}.")
    return Agreement(
        agree=[pair for key, pair in pairs["same"].items() if key not in pairs["conflict"]],
        disagree=list(pairs["conflict"].values()),
        only_first=_unmatched(ours, {cluster for cluster, _ in matched}),
        only_second=_unmatched(theirs, {cluster for _, cluster in matched}),
        note=" ".join(notes) or None,
    )


def _shortlist(ours: list[Claim], theirs: list[Claim], people: People) -> list[tuple[Claim, Claim]]:
    """The pairs worth judging, those that share most words first."""
    their_statements = [read(memory.text, people, memory.about) for memory in theirs]
    index = WordIndex(statement.whole.stems for statement in their_statements)
    shortlist = [
        (share, memory, theirs[number])
        for memory in ours
        if (words := read(memory.text, people, memory.about).whole.stems)
        for number, share in index.search(framed(words), CANDIDATES, effort=600)
    ]
    return [(first, other) for _, first, other in sorted(shortlist, key=lambda row: -row[0])]


def _wordings(held: Inventory) -> list[Claim]:
    wordings = []
    for copies in held.clusters.values():
        distinct: dict[str, Claim] = {}
        for memory in copies:
            if memory.may_reach and memory.status == "current":
                distinct.setdefault(memory.text, memory)
        wordings += list(distinct.values())[:WORDINGS]
    return wordings


def _unmatched(wordings: list[Claim], matched: set[str]) -> list[Claim]:
    first: dict[str, Claim] = {}
    for memory in wordings:
        if memory.cluster not in matched:
            first.setdefault(memory.cluster, memory)
    return sorted(first.values(), key=lambda memory: not memory.view.about_person)
