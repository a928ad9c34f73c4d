"""The memory check: what is left of the old claim, judged without asking a model."""

from collections import Counter
from dataclasses import replace
from functools import partial

from memlens.analysis.copies.decisions import CopyDecisions, stored_decisions
from memlens.analysis.copies.finder import CopyFinder
from memlens.analysis.copies.search import finder_for
from memlens.analysis.copies.texts import BARE_LINE
from memlens.context import StoredInputs, stored_inputs
from memlens.judging.choice import choose
from memlens.language.sentences import count, listed
from memlens.records import Claim
from memlens.reports.method import used_models
from memlens.runtime.progress import Progress, silent
from memlens.store.inventory import Inventory
from memlens.store.snapshot import Snapshot

from ..scenarios.masked import masked_scenario
from ..scenarios.naming import is_file, named_in, refers_to
from ..scenarios.scenario import Scenario, ScenarioError
from .approved import Rewrite
from .doubts import doubts_in_words, find_doubts
from .mentions import stating_messages
from .outcome import MemoryCheck, MemoryState
from .sides import SideReader, sort_copies


def check_memory(
    scenario: Scenario,
    snapshot: Snapshot,
    progress: Progress = silent,
    *,
    rewrites: list[Rewrite] | None = None,
    was_held: bool = False,
) -> MemoryCheck:
    """Finds what is left of the old claim, and whether the correction can reach an answer.

    `rewrites` are rehearsed in place of what `apply` would do. `was_held` says that this memory is
    known to have had the claim, so that finding nothing of it means that it is gone.
    """
    if scenario.apply == "tell":
        raise ScenarioError(
            "apply: “tell” needs a live target, as in --answerer command. Or tell it yourself, "
            "export again, and use apply: none."
        )
    progress("Reading the memories", 0.0)
    scenario = masked_scenario(scenario, snapshot)
    if used_models(snapshot):
        # An upgrade can bring a model that this computer does not have yet.
        choose(progress)
    correction = scenario.new_text
    finder = finder_for(
        snapshot, scenario.claim, correction, partial(named_in, scenario), progress, scenario.about
    )
    check = MemoryCheck(scenario=scenario, state="unknown", reason="", finder=finder)
    progress("Looking for copies", 0.3)
    decisions, held = stored_decisions(scenario.full_claim), finder.texts.held
    sides = SideReader(finder, decisions, _apply_decisions(check, finder, decisions))
    matching = [m for m in sides.among(held.memories) if sides.holds_either(m)]
    owner = _owner(check, held, finder, matching)
    memories = [memory for memory in held.memories if memory.owner in (owner, None)]
    ticked = dict.fromkeys([*check.confirmed, *(rewrite.entry for rewrite in rewrites or ())])
    lines = list({line.id: line for line in ticked if line.mark == BARE_LINE}.values())
    check.stored, check.after = _with_lines(stored_inputs(snapshot), lines), [*memories, *lines]
    is_held = bool(was_held or lines or any(m.owner in (owner, None) for m in matching))
    progress("Working out what a session is given", 0.5)
    sort_copies(check, sides, rewrites, is_held)
    progress("Looking for other wordings", 0.6)
    find_doubts(check, finder, decisions, snapshot, owner)
    progress("Searching the conversations", 0.9)
    check.messages = stating_messages(finder, snapshot)
    check.state, check.reason = _state_and_reason(check, is_held, bool(held.memories))
    return check


def _apply_decisions(
    check: MemoryCheck, finder: CopyFinder, decisions: CopyDecisions
) -> list[Claim]:
    """Records in the check what the person confirmed or dismissed, and returns the former."""
    scenario = check.scenario
    if not (scenario.copies or scenario.not_copies or decisions.copies):
        return []
    entries = [*finder.texts.held.memories, *finder.texts.bare]
    for reference in (*scenario.copies, *scenario.not_copies):
        is_unread = any(is_file(reference, path) for path in finder.texts.paths)
        if not (is_unread or any(refers_to(reference, memory) for memory in entries)):
            unmatched = (
                f"“{reference}” in the scenario's list of copies names nothing in this export."
            )
            check.note("unmatched", unmatched)
    for memory in (memory for memory in entries if memory.may_reach or memory.reach == "cut"):
        if (is_copy := finder.decision(memory)) is not None and not finder.is_corrected(memory):
            (check.confirmed if is_copy else check.dismissed).append(memory)
    if check.dismissed:
        places = listed([memory.place for memory in check.dismissed[:3]])
        number = count(len(check.dismissed), "entry", "entries")
        check.note("ruled out", f"You have ruled out {number}, as in {places}.")
    return check.confirmed


def _with_lines(inputs: StoredInputs, lines: list[Claim]) -> StoredInputs:
    """The inputs with each line that the person calls a copy among its file's memories."""
    held = dict(inputs.held)
    for line in (line for line in lines if line.path in held):
        held[line.path] = [*held[line.path], line]
    return replace(inputs, held=held) if lines else inputs


def _state_and_reason(
    check: MemoryCheck, is_held: bool, has_memories: bool
) -> tuple[MemoryState, str]:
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


def _owner(
    check: MemoryCheck, held: Inventory, finder: CopyFinder, matching: list[Claim]
) -> str | None:
    """The assistant or profile to test: the one named, or else the most affected."""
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
            "name that owner to test it alone.",
        )
    return owner
