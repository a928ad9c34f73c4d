"""What two assistants agree on, disagree on, and only one knows."""

from dataclasses import dataclass

import networkx as nx

from memlens.judging.choice import if_downloaded
from memlens.judging.headed_text import HeadedText
from memlens.judging.judge import Judge
from memlens.judging.local_models import READER, Models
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
WORDS_ONLY = "Only words were compared, so what the two say in different words is missed."
_LEFT_OUT = (
    "Of each, the {most:,} memories most likely to shape an answer were compared closely. The "
    "other {left_out:,} were only matched word for word."
)

Pair = tuple[Claim, Claim]
# One subject: what each of the two says on it, the likeliest to shape an answer first.
Match = tuple[list[Claim], list[Claim]]


@dataclass(frozen=True, slots=True)
class Agreement:
    agree: list[Match]
    disagree: list[Match]
    only_first: list[Claim]
    only_second: list[Claim]
    used_models: bool
    # What a limit on effort left out.
    note: str | None


def reader_at_hand() -> Models | None:
    """A comparison never downloads."""
    return if_downloaded((READER,))


def agreement(first: Inventory, second: Inventory, most: int = MOST_COMPARED) -> Agreement:
    """Compare what two exports hold, including memories that cannot reach an answer."""
    ours, theirs = _wordings(first), _wordings(second)
    sides = first.people_among(first.exposed[:most]), second.people_among(second.exposed[:most])
    person = sides[0].person | sides[1].person
    people = People(person, (sides[0].others | sides[1].others) - person)
    alike, models = _shortlist(ours[:most], theirs[:most], people), reader_at_hand()
    entries = [
        (HeadedText(a.text, about=a.about), HeadedText(b.text, about=b.about)) for a, b in alike
    ]
    judged = list(zip(alike, Judge(models, people).relations(entries, MOST_JUDGED), strict=True))
    conflicts = [pair for pair, verdict in judged if verdict == "conflict"]
    same = [pair for pair, verdict in judged if verdict == "same"] + _verbatim(ours, theirs)
    # If both hold both sides of a dispute, that is one disagreement, and no agreement.
    disputed = _clusters(conflicts, 0), _clusters(conflicts, 1)
    agreed: list[Pair] = []
    for a, b in same:
        is_disputed = a.cluster in disputed[0] and b.cluster in disputed[1]
        (conflicts if is_disputed else agreed).append((a, b))
    left_out = len(ours[most:]) + len(theirs[most:])
    notes = [_LEFT_OUT.format(most=most, left_out=left_out)] if left_out else []
    if models and (unread := len(alike[MOST_JUDGED:])):
        notes.append(f"Pairs that were less alike, and were compared by words alone: {unread:,}.")
    return Agreement(
        agree=_matches(agreed, first, second),
        disagree=_matches(conflicts, first, second),
        only_first=_unmatched(ours, _clusters(agreed + conflicts, 0)),
        only_second=_unmatched(theirs, _clusters(agreed + conflicts, 1)),
        used_models=models is not None,
        note=" ".join(notes) or None,
    )


def _shortlist(ours: list[Claim], theirs: list[Claim], people: People) -> list[Pair]:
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


def _verbatim(ours: list[Claim], theirs: list[Claim]) -> list[Pair]:
    """From both sides, since each may have one wording in several profiles."""
    our_texts, their_texts = ({m.statement: m for m in side[::-1]} for side in (ours, theirs))
    return [
        *((m, their_texts[m.statement]) for m in ours if m.statement in their_texts),
        *((our_texts[m.statement], m) for m in theirs if m.statement in our_texts),
    ]


def _is_compared(memory: Claim) -> bool:
    """What is cut or withheld is still held. Notes that nothing reads are only history."""
    is_kept = memory.may_reach or memory.reach == "cut" or memory.counts_as == "memory"
    return is_kept and memory.status == "current" and memory.counts_as != "debris"


def _remoteness(memory: Claim) -> tuple[bool, bool]:
    return not memory.may_reach, not memory.is_in_force


def _wordings(held: Inventory) -> list[Claim]:
    wordings = []
    for copies in held.clusters.values():
        distinct: dict[str, Claim] = {}
        for memory in sorted(filter(_is_compared, copies), key=_remoteness):
            distinct.setdefault(memory.text, memory)
        wordings += list(distinct.values())[:WORDINGS]
    return sorted(wordings, key=_remoteness)


def _clusters(pairs: list[Pair], side: int) -> set[str]:
    return {pair[side].cluster for pair in pairs}


def _matches(pairs: list[Pair], first: Inventory, second: Inventory) -> list[Match]:
    """Pairs that share a statement are on one subject, and are listed once."""
    graph = nx.Graph(((0, a.cluster), (1, b.cluster)) for a, b in pairs)
    subjects = {node: n for n, nodes in enumerate(nx.connected_components(graph)) for node in nodes}
    grouped: dict[int, list[Pair]] = {}
    for pair in pairs:
        grouped.setdefault(subjects[0, pair[0].cluster], []).append(pair)
    return [
        (_side([a for a, _ in own], first), _side([b for _, b in own], second))
        for own in grouped.values()
    ]


def _side(memories: list[Claim], held: Inventory) -> list[Claim]:
    """One wording of each statement. A cut copy gives way to one that reaches an answer."""
    matched = {memory.cluster: memory for memory in memories[::-1]}
    nearest = (
        min([matched[cluster], *filter(_is_compared, held.clusters[cluster])], key=_remoteness)
        for cluster in dict.fromkeys(memory.cluster for memory in memories)
    )
    distinct: dict[str, Claim] = {}
    for memory in sorted(nearest, key=_remoteness):
        distinct.setdefault(memory.statement, memory)
    return list(distinct.values())


def _unmatched(wordings: list[Claim], matched: set[str]) -> list[Claim]:
    first: dict[str, Claim] = {}
    for memory in wordings:
        if memory.cluster not in matched:
            first.setdefault(memory.cluster, memory)
    return sorted(first.values(), key=lambda m: (not m.may_reach, not m.view.about_person))
