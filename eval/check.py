"""The memory check: what is left of the old claim, judged without asking a model."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from memlens.context import Stored, stored
from memlens.language.sentences import count, listed
from memlens.memories import Inventory, Memory, by_exposure, inventory
from memlens.progress import Progress, silent
from memlens.records import Message, ReadWarning
from memlens.store.snapshot import Snapshot

from .apply import apply_correction, undo_correction
from .copies import CopyFinder, names
from .masked import masked_scenario
from .mentions import bare_lines, stating_messages
from .scenario import Scenario, ScenarioError

MemoryState = Literal["stale", "missing", "unknown", "clean"]
Topic = Literal["unmatched", "owner", "possible", "unread", "earlier", "stored"]


class Remark(NamedTuple):
    topic: Topic
    text: str


@dataclass(slots=True, kw_only=True)
class MemoryCheck:
    scenario: Scenario
    state: MemoryState
    reason: str
    remarks: list[Remark] = field(default_factory=list)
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

    @property
    def notes(self) -> list[str]:
        return [remark.text for remark in self.remarks]

    def note(self, topic: Topic, text: str) -> None:
        self.remarks.append(Remark(topic, text))

    def remarks_except(self, *topics: Topic) -> list[Remark]:
        return [remark for remark in self.remarks if remark.topic not in topics]


def check_memory(
    scenario: Scenario, snapshot: Snapshot, progress: Progress = silent
) -> MemoryCheck:
    if scenario.apply == "tell":
        raise ScenarioError(
            "apply: “tell” needs a live target, as in --answerer command. Or tell it yourself, "
            "export again, and use apply: none."
        )
    progress("Reading the memories", 0.0)
    scenario, held = masked_scenario(scenario, snapshot), inventory(snapshot)
    finder = CopyFinder(scenario, held)
    progress("Looking for copies", 0.3)
    matching = [
        m for m in finder.candidates(held.memories) if finder.holds_old(m) or finder.holds_new(m)
    ]
    check = MemoryCheck(scenario=scenario, state="unknown", reason="This export holds no memories.")
    progress("Searching the conversations", 0.5)
    check.messages = stating_messages(scenario, finder, snapshot)
    owner = _owner(check, held, finder, matching)
    memories = [memory for memory in held.memories if memory.owner in (owner, None)]
    lines = bare_lines(finder, snapshot, memories)
    for entry in (*scenario.copies, *scenario.not_copies):
        if not any(names(entry, memory) for memory in (*held.memories, *lines)):
            unmatched = (
                f"“{entry}” in the scenario's list of copies names no memory in this export."
            )
            check.note("unmatched", unmatched)
    confirmed = [line for line in lines if finder.is_named(line)]
    check.stored = _with_lines(stored(snapshot), confirmed)
    if confirmed or any(memory.owner in (owner, None) for memory in matching):
        progress("Working out what a session is given", 0.7)
        _sort_copies(check, finder, [*memories, *confirmed], check.stored)
        check.state, check.reason = _judge(check)
    elif held.memories:
        check.reason = "No memory in this export matches the claim or the correction."
        check.possible = [memory for memory in memories if finder.is_possible(memory)]
    check.possible += [line for line in lines if line not in confirmed]
    _note_possible(check)
    if check.state == "clean" and (unread := snapshot.rows("FROM warnings")):
        check.note(
            "unread",
            f"The import gave {count(len(unread), 'warning')}, so a copy may be in what was not "
            f"read. {ReadWarning(**unread[0])}",
        )
    return check


def _with_lines(given: Stored, lines: list[Memory]) -> Stored:
    """A line that the person calls a copy is part of its file, as a memory is."""
    held = dict(given.held)
    for line in (line for line in lines if line.path in held):
        held[line.path] = [*held[line.path], line]
    return replace(given, held=held) if lines else given


def _sort_copies(
    check: MemoryCheck, finder: CopyFinder, memories: list[Memory], given: Stored
) -> None:
    scenario = check.scenario
    check.before, check.reconstructed = undo_correction(scenario, finder, memories)
    check.after, check.fixed = apply_correction(scenario, finder, memories, given)
    for memory in by_exposure(finder.candidates(check.after)):
        if finder.is_stale(memory):
            check.stale.append(memory)
        elif finder.holds_old(memory):
            check.history.append(memory)
        elif finder.holds_new(memory) or memory.text == scenario.correction:
            check.corrected.append(memory)
        elif finder.is_possible(memory):
            check.possible.append(memory)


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
        check.note(
            "possible",
            f"The old claim's wording also appears in {count(len(check.possible), 'place')} that "
            f"memlens could not judge, such as {places}. Check whether any is a copy.",
        )


def _owner(
    check: MemoryCheck, held: Inventory, finder: CopyFinder, matching: list[Memory]
) -> str | None:
    """A session belongs to one assistant or profile: the one named, or else the most affected."""
    scenario = check.scenario
    if scenario.owner and scenario.owner not in held.owners:
        known = listed(held.owners) or "no named owners"
        raise ScenarioError(f"owner: There is no “{scenario.owner}”. This export has {known}.")
    counts = Counter(
        memory.owner for memory in matching if memory.owner and finder.is_stale(memory)
    )
    counts = counts or Counter(memory.owner for memory in matching if memory.owner)
    owner = scenario.owner or max([*counts, *held.owners], key=lambda o: counts[o], default=None)
    if others := sorted(str(other) for other in counts if other != owner):
        check.note(
            "owner",
            f"This run is for {owner}. The memory of {listed(others)} also matches; "
            "name that owner to test it.",
        )
    return owner
