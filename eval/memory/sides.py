"""Sorts memories by the side of a correction that they hold, after any rehearsal."""

from memlens.analysis.copies.decisions import CopyDecisions
from memlens.analysis.copies.finder import CopyFinder
from memlens.language.sentences import count
from memlens.records import Claim
from memlens.store.inventory import by_exposure

from .apply import (
    rebudgeted,
    rehearsal,
    replaced_whole,
    rewritten,
    undo_correction,
    with_correction,
)
from .approved import Rewrite
from .outcome import MemoryCheck


class SideReader:
    """Tells which side of the correction a memory holds, reading only those that may hold one."""

    def __init__(self, finder: CopyFinder, decisions: CopyDecisions, ruled_on: list[Claim]) -> None:
        self.finder, self._decisions = finder, decisions
        self._read = {memory.id for memory in (*finder.shortlist, *ruled_on)}

    def among(self, memories: list[Claim]) -> list[Claim]:
        """The memories worth reading: those on the shortlist, and any that the eval wrote."""
        held = self.finder.texts.held.by_id
        return by_exposure([m for m in memories if m.id in self._read or m.id not in held])

    def holds_either(self, memory: Claim) -> bool:
        return self.finder.holds_old(memory) or self.holds_new(memory)

    def holds_new(self, memory: Claim) -> bool:
        finder = self.finder
        is_approved = self._decisions.has_approved(finder.texts, memory)
        return (is_approved and finder.value.has_new(memory.text)) or finder.holds_new(memory)


def sort_copies(
    check: MemoryCheck, sides: SideReader, rewrites: list[Rewrite] | None, is_held: bool
) -> None:
    scenario, finder, memories = check.scenario, sides.finder, check.after
    _sort_by_side(check, sides)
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
    _sort_by_side(check, sides)
    is_written = any(memory.id not in finder.texts.held.by_id for memory in check.corrected)
    if finder.correction and not (is_written if is_own else check.corrected):
        check.after = with_correction(scenario, check.after, stale)
    check.after = rebudgeted(check.after, check.stored)
    _sort_by_side(check, sides)


def _sort_by_side(check: MemoryCheck, sides: SideReader) -> None:
    check.stale, check.history, check.corrected = [], [], []
    for memory in sides.among(check.after):
        if sides.finder.is_stale(memory):
            check.stale.append(memory)
        elif sides.finder.holds_old(memory):
            check.history.append(memory)
        elif sides.holds_new(memory):
            check.corrected.append(memory)
