"""Dated dreams, the guidance drawn from them, and what history still holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from memlens.analysis.holders import Shortlist
from memlens.analysis.losses.requests import MAY_ASK, to_forget
from memlens.language.sentences import shorten
from memlens.records import Claim, Message
from memlens.records.dreams import Dream
from memlens.reports.dreaming.funnel import dreams
from memlens.reports.findings import problems
from memlens.reports.history.matching import judge, same_owner
from memlens.reports.trail import replacements
from memlens.store.inventory import Inventory, inventory
from memlens.store.snapshot import Snapshot

Support = Literal["outdated", "none", "repeated", "traced"]
SUPPORT: dict[Support, str] = {
    "outdated": "Corrected since",
    "none": "No source found",
    "repeated": "Repeats a line with no source",
    "traced": "Has a source",
}
# The share of a request's words that a memory must have to be what was meant.
MEANT = 0.6
SOME_WORDS = 0.15
_SOURCED = ("message", "quote", "session")


@dataclass(frozen=True, slots=True)
class Guidance:
    memory: Claim
    support: Support
    # The claim that it seems to rest on, the one that corrects it, or failing those the closest.
    related: Claim | None


@dataclass(frozen=True, slots=True)
class Remnant:
    """A line of history that was corrected or was to be forgotten."""

    memory: Claim
    why: Literal["corrected", "forgotten"]
    # The newer claim, or the request to forget.
    words: str


@dataclass(frozen=True, slots=True)
class Repair:
    thread: Dream
    messages: list[Message]
    # Handles of the messages that the export lacks.
    missing: list[str]


@dataclass(frozen=True, slots=True)
class Reflections:
    dreams: list[Dream]
    guidance: list[Guidance]
    remnants: list[Remnant]
    repairs: list[Repair]
    outcomes: list[Dream]

    def __bool__(self) -> bool:
        return bool(self.dreams or self.guidance or self.repairs or self.outcomes)


def reflections(snapshot: Snapshot, owner: str | None = None) -> Reflections:
    held = inventory(snapshot).of_owner(owner) if owner else inventory(snapshot)
    dated, files = dreams(snapshot, owner, "reflection"), dreams(snapshot, owner, "guidance")
    layouts, paths = {dream.layout for dream in (*dated, *files)}, {file.path for file in files}
    corrections = _corrections(snapshot) if layouts else {}
    history = [
        memory
        for memory in held.memories
        if memory.view.layout in layouts and memory.is_held
        if memory.view.role == "dreams" or memory.view.stage == "note"
    ]
    guidance = [memory for memory in held.memories if memory.path in paths]
    return Reflections(
        dreams=dated,
        guidance=sorted(
            _weigh(snapshot, guidance, corrections),
            key=lambda weighed: [*SUPPORT].index(weighed.support),
        ),
        remnants=_remnants(snapshot, held, history, corrections) if history else [],
        repairs=[_repair(snapshot, thread) for thread in dreams(snapshot, owner, "repair")],
        outcomes=dreams(snapshot, owner, "outcome"),
    )


def _corrections(snapshot: Snapshot) -> dict[str, Claim]:
    """By cluster, the memory that corrects it."""
    by_cluster = {
        memory.cluster: problem.related
        for problem in problems(snapshot)
        if problem.rule == "stale-copy" and problem.related
        for memory in problem.memories
    }
    by_cluster |= {old.cluster: new for old, new in replacements(snapshot)}
    return {cluster: new for cluster, new in by_cluster.items() if new.cluster != cluster}


def _weigh(
    snapshot: Snapshot, guidance: list[Claim], corrections: dict[str, Claim]
) -> Iterator[Guidance]:
    held = inventory(snapshot)
    rows = snapshot.rows("SELECT src, dst FROM links WHERE kind = 'source' AND rank = 1")
    sources = {row["src"]: held.by_id.get(row["dst"]) for row in rows}
    sourced = Shortlist(
        memory
        for memory in (held.memories if guidance else ())
        if memory.status == "current" and memory.view.stage != "derived"
        if memory.trail_end in _SOURCED
    )
    for memory in guidance:
        source = sources.get(memory.id)
        if memory.cluster in corrections:
            yield Guidance(memory, "outdated", corrections[memory.cluster])
        elif memory.trail_end in _SOURCED:
            yield Guidance(memory, "traced", source)
        elif source and source.view.role != "dreams":
            yield Guidance(memory, "repeated", source)
        else:
            near = (claim for claim, _ in sourced.near(memory.statement, 3, floor=SOME_WORDS))
            closest = next((claim for claim in near if same_owner(claim.owner, memory.owner)), None)
            yield Guidance(memory, "none", closest)


def _remnants(
    snapshot: Snapshot, held: Inventory, history: list[Claim], corrections: dict[str, Claim]
) -> list[Remnant]:
    remnants = {
        memory: Remnant(memory, "corrected", corrections[memory.cluster].text)
        for memory in history
        if memory.cluster in corrections
    }
    # Analysis looks for no conflicts in dreams, since they never load.
    beliefs = Shortlist(m for m in held.memories if m.status == "current" and m.view.about_person)
    pairs = [
        (memory, belief)
        for memory in history
        if memory.view.role == "dreams" and memory not in remnants
        for belief, _ in beliefs.near(memory.statement, 3, floor=0.25)
        if same_owner(memory.owner, belief.owner)
    ]
    verdicts = judge((old.statement, new.statement) for old, new in pairs)
    for old, new in pairs:
        if verdicts[old.statement, new.statement] == "conflict":
            remnants.setdefault(old, Remnant(old, "corrected", new.text))
    said = snapshot.rows(
        """SELECT text, owner FROM messages WHERE speaker = 'user' AND NOT undone
                                            AND regexp_matches(text, ?)
           UNION SELECT quote, owner FROM citations JOIN claims ON claim = id
                 WHERE speaker = 'user' AND quote IS NOT NULL
           ORDER BY ALL""",
        [MAY_ASK],
    )
    lines = Shortlist(history)
    for row in said:
        for words, subject in to_forget(row["text"]):
            for memory, _ in lines.near(subject, 50, floor=MEANT):
                if same_owner(memory.owner, row["owner"]) and not any(to_forget(memory.text)):
                    remnants[memory] = Remnant(memory, "forgotten", shorten(words, 300))
    return sorted(remnants.values(), key=lambda remnant: not remnant.memory.may_reach)


def _repair(snapshot: Snapshot, thread: Dream) -> Repair:
    ids = {handle.rpartition(":")[2]: handle for handle in (thread.messages or "").split()}
    query = "FROM messages WHERE list_contains(?, native_id) ORDER BY position"
    messages = [Message(**row) for row in snapshot.rows(query, [list(ids)])] if ids else []
    present = {message.native_id for message in messages}
    return Repair(thread, messages, [ids[name] for name in ids if name not in present])
