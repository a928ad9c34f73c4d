"""The memory check: what is left of the old claim, judged without asking a model."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, NamedTuple

from memlens.context import Stored, stored
from memlens.copies.decisions import Decisions, stored_decisions, text_key
from memlens.copies.finder import CopyFinder
from memlens.copies.possible import possible_copies
from memlens.copies.search import finder_for
from memlens.copies.texts import BARE_LINE
from memlens.copies.unread import Unread, unread_files
from memlens.language.sentences import count, listed
from memlens.memories import Inventory, Memory, by_exposure
from memlens.progress import Progress, silent
from memlens.records import Message
from memlens.store.snapshot import Snapshot

from .apply import (
    rebudgeted,
    rehearsal,
    replaced_whole,
    rewritten,
    undo_correction,
    with_correction,
)
from .approved import Rewrite
from .masked import masked_scenario
from .mentions import stating_messages
from .naming import is_file, named_in, names
from .scenario import Scenario, ScenarioError

MemoryState = Literal["stale", "missing", "unknown", "unsure", "clean"]
Topic = Literal["unmatched", "owner", "effort", "earlier", "stored"]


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
    # Text that may be a copy and is undecided, the likeliest first; and why each may be, by id.
    possible: list[Memory] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)
    # What the person has said is a copy, and is not.
    confirmed: list[Memory] = field(default_factory=list)
    dismissed: list[Memory] = field(default_factory=list)
    # What keeps memory from being clean until the person has looked: files that could hold a copy,
    # and how many entries neither a model nor the person has compared with the claim.
    unread: list[Unread] = field(default_factory=list)
    unchecked: int = 0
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
    finder: CopyFinder | None = field(default=None, repr=False, compare=False)

    @property
    def is_unsettled(self) -> bool:
        return bool(self.possible or self.unread or self.unchecked)

    @property
    def notes(self) -> list[str]:
        return [remark.text for remark in self.remarks]

    def note(self, topic: Topic, text: str) -> None:
        self.remarks.append(Remark(topic, text))

    def remarks_except(self, *topics: Topic) -> list[Remark]:
        return [remark for remark in self.remarks if remark.topic not in topics]


def check_memory(
    scenario: Scenario,
    snapshot: Snapshot,
    progress: Progress = silent,
    *,
    rewrites: list[Rewrite] | None = None,
    was_held: bool = False,
) -> MemoryCheck:
    """`rewrites` are rehearsed in place of what `apply` would do. `was_held` says that this memory
    is known to have had the claim, so that finding nothing of it means that it is gone."""
    if scenario.apply == "tell":
        raise ScenarioError(
            "apply: “tell” needs a live target, as in --answerer command. Or tell it yourself, "
            "export again, and use apply: none."
        )
    progress("Reading the memories", 0.0)
    scenario = masked_scenario(scenario, snapshot)
    correction = "" if scenario.forgets else scenario.correction or ""
    finder = finder_for(snapshot, scenario.claim, correction, partial(named_in, scenario), progress)
    check = MemoryCheck(scenario=scenario, state="unknown", reason="", finder=finder)
    progress("Looking for copies", 0.3)
    decisions, held = stored_decisions(scenario.claim), finder.texts.held
    sides = _Sides(finder, decisions, _ruled_on(check, finder, decisions))
    matching = [m for m in sides.among(held.memories) if sides.holds_either(m)]
    owner = _owner(check, held, finder, matching)
    memories = [memory for memory in held.memories if memory.owner in (owner, None)]
    lines = [line for line in check.confirmed if line.kind == BARE_LINE]
    check.stored, check.after = _with_lines(stored(snapshot), lines), [*memories, *lines]
    is_held = bool(was_held or lines or any(m.owner in (owner, None) for m in matching))
    progress("Working out what a session is given", 0.5)
    _sort_copies(check, sides, rewrites, is_held)
    progress("Looking for other wordings", 0.6)
    _find_doubts(check, finder, decisions, snapshot, owner)
    progress("Searching the conversations", 0.9)
    check.messages = stating_messages(finder, snapshot)
    check.state, check.reason = _judge(check, is_held, bool(held.memories))
    return check


class _Sides:
    """Tells which side of the correction a memory holds, reading only those that may hold one."""

    def __init__(self, finder: CopyFinder, decisions: Decisions, ruled_on: list[Memory]) -> None:
        self.finder, self._decisions = finder, decisions
        self._read = {memory.id for memory in (*finder.shortlist, *ruled_on)}

    def among(self, memories: list[Memory]) -> list[Memory]:
        """A memory that the eval wrote is not in the export, and so is always read."""
        held = self.finder.texts.held.by_id
        return by_exposure([m for m in memories if m.id in self._read or m.id not in held])

    def holds_either(self, memory: Memory) -> bool:
        return self.finder.holds_old(memory) or self.holds_new(memory)

    def holds_new(self, memory: Memory) -> bool:
        finder = self.finder
        is_approved = self._decisions.has_approved(finder.texts, memory)
        return (is_approved and finder.value.has_new(memory.text)) or finder.holds_new(memory)


def _ruled_on(check: MemoryCheck, finder: CopyFinder, decisions: Decisions) -> list[Memory]:
    scenario = check.scenario
    if not (scenario.copies or scenario.not_copies or decisions.copies):
        return []
    entries = [*finder.texts.held.memories, *finder.texts.bare]
    for entry in (*scenario.copies, *scenario.not_copies):
        is_unread = any(is_file(entry, path) for path in finder.texts.paths)
        if not (is_unread or any(names(entry, memory) for memory in entries)):
            unmatched = f"“{entry}” in the scenario's list of copies names nothing in this export."
            check.note("unmatched", unmatched)
    for memory in (memory for memory in entries if memory.may_reach or memory.reach == "cut"):
        if (is_copy := finder.ruling(memory)) is not None and not finder.is_corrected(memory):
            (check.confirmed if is_copy else check.dismissed).append(memory)
    return check.confirmed


def _with_lines(given: Stored, lines: list[Memory]) -> Stored:
    """A line that the person calls a copy is part of its file, as a memory is."""
    held = dict(given.held)
    for line in (line for line in lines if line.path in held):
        held[line.path] = [*held[line.path], line]
    return replace(given, held=held) if lines else given


def _sort_copies(
    check: MemoryCheck, sides: _Sides, rewrites: list[Rewrite] | None, is_held: bool
) -> None:
    scenario, finder, memories = check.scenario, sides.finder, check.after
    _sort(check, sides)
    check.before, check.reconstructed = undo_correction(
        scenario, memories, check.stale, check.corrected
    )
    if not is_held or (scenario.apply == "none" and rewrites is None):
        return
    if is_own := rewrites is None:
        rewrites = rehearsal(scenario, finder, sides.among(memories))
    stale = check.stale
    check.after, check.fixed = rewritten(memories, rewrites or [])
    if is_own and (whole := replaced_whole(finder, rewrites or [])):
        entries = count(whole, "entry that says more is", "entries that say more are")
        check.note("effort", f"In this rehearsal, {entries} replaced whole. A real fix asks first.")
    _sort(check, sides)
    is_written = any(memory.id not in finder.texts.held.by_id for memory in check.corrected)
    if finder.correction and not (is_written if is_own else check.corrected):
        check.after = with_correction(scenario, check.after, stale)
    check.after = rebudgeted(check.after, check.stored)
    _sort(check, sides)


def _sort(check: MemoryCheck, sides: _Sides) -> None:
    check.stale, check.history, check.corrected = [], [], []
    for memory in sides.among(check.after):
        if sides.finder.is_stale(memory):
            check.stale.append(memory)
        elif sides.finder.holds_old(memory):
            check.history.append(memory)
        elif sides.holds_new(memory):
            check.corrected.append(memory)


def _find_doubts(
    check: MemoryCheck,
    finder: CopyFinder,
    decisions: Decisions,
    snapshot: Snapshot,
    owner: str | None,
) -> None:
    """Unless the scenario names whose memory it tests, a doubt in anyone's is the person's."""
    scenario, texts = check.scenario, finder.texts
    # Another profile may be another person's, so a copy there counts only once it is confirmed.
    elsewhere = [m for m in check.confirmed if m.owner not in (owner, None) and finder.is_stale(m)]
    check.stale += [m for m in elsewhere if not scenario.owner and m not in check.stale]
    sure = {memory.id for memory in (*check.stale, *check.fixed)}
    changed = {(memory.path, memory.line) for memory in check.fixed if memory.line}
    entries = [
        memory
        for memory in (*texts.held.exposed, *texts.bare)
        if memory.may_reach or (memory.reach == "cut" and memory.status == "current")
        if memory.id not in sure and (memory.path, memory.line) not in changed
        if not scenario.owner or memory.owner in (owner, None)
    ]
    found = possible_copies(finder, by_exposure(entries))

    def is_open(memory: Memory) -> bool:
        return finder.ruling(memory) is None and not decisions.has_approved(texts, memory)

    check.possible = list(filter(is_open, found.reasons))
    check.doubts = {
        memory.id: found.reasons[memory]
        + f" It is in the memory of {memory.owner}." * (memory.owner not in (owner, None))
        for memory in check.possible
    }
    check.history = [memory for memory in check.history if memory.id not in check.doubts]
    check.unread = [
        file
        for file in unread_files(snapshot)
        if text_key(file.path) not in decisions.files
        if not any(is_file(entry, file.path) for entry in scenario.not_copies)
    ]
    if not scenario.checked:
        unseen = (m for m in found.uncompared if text_key(m.text) not in decisions.checked)
        # Words alone prove nothing until the person has looked, however little there is to read.
        is_unproven = not (finder.models or decisions.checked)
        check.unchecked = max(sum(map(is_open, unseen)), is_unproven)
    if found.beyond and finder.models:
        beyond = count(found.beyond, "entry was", "entries were")
        check.note("effort", f"{beyond} searched for the old value, but not compared by meaning.")


def _judge(check: MemoryCheck, is_held: bool, has_memories: bool) -> tuple[MemoryState, str]:
    if check.stale:
        places = listed(sorted({memory.path for memory in check.stale})[:6])
        copies = count(len(check.stale), "copy", "copies")
        return "stale", f"{copies} of the old claim can still reach an answer, in {places}."
    if not (is_held or check.possible or check.unread):
        if has_memories:
            return "unknown", "No memory in this export matches the claim or the correction."
        return "unknown", "This export holds no memories."
    is_given = any(memory.may_reach for memory in check.corrected)
    if check.corrected and not is_given:
        place = check.corrected[0].place
        return "missing", f"The correction is in {place}, but no session is given it."
    if not (is_given or check.scenario.forgets or check.possible or check.unread):
        return "missing", "No memory holds the correction."
    if check.is_unsettled:
        return "unsure", f"No sure copy is left, but {listed(doubts_in_words(check))}."
    if check.scenario.forgets:
        return "clean", "No copy of the old claim was found that can reach an answer."
    return "clean", "The correction can reach an answer, and no copy of the old claim was found."


def doubts_in_words(check: MemoryCheck) -> list[str]:
    found = []
    if check.possible:
        found.append(
            count(len(check.possible), "possible copy is", "possible copies are") + " undecided"
        )
    if check.unread:
        found.append(f"{count(len(check.unread), 'file')} that could hold one could not be read")
    if check.unchecked:
        found.append("copies in other words were not looked for, which takes the models or you")
    return found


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
