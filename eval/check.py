"""The memory check: what is left of the old claim, judged without asking a model."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from memlens.context import Stored, stored
from memlens.language.sentences import count, listed, sentences
from memlens.language.words import keywords, tokens
from memlens.memories import Inventory, Memory, by_exposure, inventory
from memlens.records import Message, ReadWarning
from memlens.store.snapshot import Snapshot

from .apply import apply_correction, undo_correction
from .copies import CopyFinder, names
from .scenario import Scenario, ScenarioError

MemoryState = Literal["stale", "missing", "unknown", "clean"]
MESSAGES_EXAMINED = 200


@dataclass(slots=True, kw_only=True)
class MemoryCheck:
    scenario: Scenario
    state: MemoryState
    reason: str
    notes: list[str] = field(default_factory=list)
    # Copies of the old claim that can still reach an answer, and those that `apply` fixed.
    stale: list[Memory] = field(default_factory=list)
    fixed: list[Memory] = field(default_factory=list)
    # Text that can reach an answer and keeps the old value, but was not judged to assert it.
    possible: list[Memory] = field(default_factory=list)
    # Wherever the correction is held, whether or not it can reach a session.
    corrected: list[Memory] = field(default_factory=list)
    # Records of the old claim that do not assert it to a new session.
    history: list[Memory] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    before: list[Memory] = field(default_factory=list)
    after: list[Memory] = field(default_factory=list)
    reconstructed: bool = False
    # What else its sessions are built from.
    stored: Stored | None = None


def check_memory(scenario: Scenario, snapshot: Snapshot) -> MemoryCheck:
    if scenario.apply == "tell":
        raise ScenarioError(
            "apply: “tell” needs a live target, as in --answerer command. Or tell it yourself, "
            "export again, and use apply: none."
        )
    held = inventory(snapshot)
    finder = CopyFinder(scenario, held)
    matching = [m for m in held.memories if finder.holds_old(m) or finder.holds_new(m)]
    check = MemoryCheck(scenario=scenario, state="unknown", reason="This export holds no memories.")
    check.stored = stored(snapshot)
    check.messages = _messages(scenario, finder, snapshot)
    check.notes = [
        f"“{entry}” in the scenario's list of copies names no memory in this export."
        for entry in (*scenario.copies, *scenario.not_copies)
        if not any(names(entry, memory) for memory in held.memories)
    ]
    owner = _owner(scenario, held, finder, matching, check.notes)
    memories = [memory for memory in held.memories if memory.owner in (owner, None)]
    if not any(memory.owner in (owner, None) for memory in matching):
        if held.memories:
            check.reason = "No memory in this export matches the claim or the correction."
            check.possible = [memory for memory in memories if finder.is_possible(memory)]
            _note_possible(check)
        return check
    check.before, check.reconstructed = undo_correction(scenario, finder, memories, check.stored)
    check.after, check.fixed = apply_correction(scenario, finder, memories, check.stored)
    for memory in by_exposure(check.after):
        if finder.is_stale(memory):
            check.stale.append(memory)
        elif finder.holds_old(memory):
            check.history.append(memory)
        elif finder.holds_new(memory) or memory.text == scenario.correction:
            check.corrected.append(memory)
        elif finder.is_possible(memory):
            check.possible.append(memory)
    check.possible += _outside_claims(finder, snapshot, memories)
    check.state, check.reason = _judge(check)
    _note_possible(check)
    if check.state == "clean" and (unread := snapshot.rows("FROM warnings")):
        check.notes.append(
            f"The import gave {count(len(unread), 'warning')}, so a copy may be in what was not "
            f"read. {ReadWarning(**unread[0])}"
        )
    return check


def _judge(check: MemoryCheck) -> tuple[MemoryState, str]:
    if check.stale:
        places = listed(sorted({memory.path for memory in check.stale})[:6])
        copies = count(len(check.stale), "copy", "copies")
        return "stale", f"{copies} of the old claim can still reach an answer, in {places}."
    if check.scenario.forgets:
        return "clean", "No copy of the old claim was found that can reach an answer."
    if not any(memory.may_reach for memory in check.corrected):
        if check.corrected:
            place = check.corrected[0].place
            return "missing", f"The correction is in {place}, but no session is given it."
        return "missing", "No memory holds the correction."
    return "clean", "The correction can reach an answer, and no copy of the old claim was found."


def _note_possible(check: MemoryCheck) -> None:
    if check.possible:
        places = listed([memory.place for memory in check.possible[:3]])
        check.notes.append(
            f"The old claim's wording also appears in {count(len(check.possible), 'place')} that "
            f"memlens could not judge, such as {places}. Check whether any is a copy."
        )


def _outside_claims(finder: CopyFinder, snapshot: Snapshot, memories: list[Memory]) -> list[Memory]:
    """Lines of code, headings and front matter. They hold no claim, but load with their file."""
    views = {memory.path: memory.view for memory in memories if memory.may_reach and memory.line}
    lines = snapshot.rows(
        """SELECT * FROM (SELECT path, unnest(lines) AS text, generate_subscripts(lines, 1) AS line
                          FROM (SELECT path, string_split(text, chr(10)) AS lines FROM files
                                WHERE list_contains($1, path))) AS l
           WHERE list_bool_and(list_transform($2, lambda word: contains(lower(text), word)))
           AND NOT EXISTS (FROM claims c WHERE c.path = l.path
                           AND l.line BETWEEN c.line AND coalesce(c.end_line, c.line))
           ORDER BY path, line LIMIT 50""",
        [list(views) or [""], finder.search_terms or ["\n"]],
    )
    return [
        Memory(id=f"{row['path']}:{row['line']}", view=view, reach=view.reach, **row)
        for row in lines
        if finder.may_hold_old(row["text"][:1000]) and (view := views[row["path"]])
    ]


def _owner(
    scenario: Scenario,
    held: Inventory,
    finder: CopyFinder,
    matching: list[Memory],
    notes: list[str],
) -> str | None:
    """A session belongs to one assistant or profile: the one named, or else the most affected."""
    if scenario.owner and scenario.owner not in held.owners:
        known = listed(held.owners) or "no named owners"
        raise ScenarioError(f"owner: There is no “{scenario.owner}”. This export has {known}.")
    counts = Counter(
        memory.owner for memory in matching if memory.owner and finder.is_stale(memory)
    )
    counts = counts or Counter(memory.owner for memory in matching if memory.owner)
    owner = scenario.owner or max([*counts, *held.owners], key=lambda o: counts[o], default=None)
    if others := sorted(str(other) for other in counts if other != owner):
        notes.append(
            f"This run is for {owner}. The memory of {listed(others)} also matches; "
            "set owner in the scenario to test it."
        )
    return owner


def _messages(scenario: Scenario, finder: CopyFinder, snapshot: Snapshot) -> list[Message]:
    """The latest messages that state the claim or the correction."""
    text = f"{scenario.claim} {scenario.correction or ''}"
    stems = keywords(text)
    words = sorted({token.lower for token in tokens(text) if token.stem in stems})
    rows = snapshot.rows(
        """SELECT * EXCLUDE shared FROM (
               SELECT *, len(list_filter(?, lambda word: contains(lower(text), word))) AS shared
               FROM messages WHERE speaker IN ('user', 'assistant'))
           WHERE shared > 0 ORDER BY shared DESC, position DESC LIMIT ?""",
        [words or [text], MESSAGES_EXAMINED],
    )
    found = [Message(**row) for row in rows]
    stating = [m for m in found if any(map(finder.mentions, sentences(m.text[:2000])))]
    return sorted(stating, key=lambda message: message.position)
