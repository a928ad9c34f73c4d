"""What two assistants agree on, disagree on, and only one knows."""

from dataclasses import dataclass, field

from memlens.language.index import WordIndex
from memlens.language.statement import Cast, read
from memlens.language.words import framed
from memlens.meaning.choice import at_hand
from memlens.meaning.entries import Entry
from memlens.meaning.judge import Judge
from memlens.memories import Inventory, Memory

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
    agree: list[tuple[Memory, Memory]] = field(default_factory=list)
    disagree: list[tuple[Memory, Memory]] = field(default_factory=list)
    only_first: list[Memory] = field(default_factory=list)
    only_second: list[Memory] = field(default_factory=list)
    # What a limit on effort left out.
    note: str | None = None


def agreement(first: Inventory, second: Inventory, most: int = MOST_COMPARED) -> Agreement:
    """Judged on what can reach an answer. An assistant with two opposite memories can do both."""
    ours, theirs = _wordings(first), _wordings(second)
    casts = first.cast_among(first.exposed[:most]), second.cast_among(second.exposed[:most])
    person = casts[0].person | casts[1].person
    cast = Cast(person, (casts[0].others | casts[1].others) - person)
    by_text = {memory.statement: memory for memory in theirs}
    verbatim = [(m, by_text[m.statement], "same") for m in ours if m.statement in by_text]
    pairs: dict[str, dict[tuple[str, str], tuple[Memory, Memory]]] = {"same": {}, "conflict": {}}
    alike, models = _shortlist(ours[:most], theirs[:most], cast), at_hand()
    entries = [(Entry(a.text, about=a.about), Entry(b.text, about=b.about)) for a, b in alike]
    verdicts = Judge(models, cast).relations(entries, MOST_JUDGED)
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


def _shortlist(ours: list[Memory], theirs: list[Memory], cast: Cast) -> list[tuple[Memory, Memory]]:
    """The pairs that share most words first."""
    their_statements = [read(memory.text, cast, memory.about) for memory in theirs]
    index = WordIndex(statement.whole.stems for statement in their_statements)
    shortlist = [
        (share, memory, theirs[number])
        for memory in ours
        if (words := read(memory.text, cast, memory.about).whole.stems)
        for number, share in index.search(framed(words), CANDIDATES, effort=600)
    ]
    return [(one, other) for _, one, other in sorted(shortlist, key=lambda row: -row[0])]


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
