"""Sorts a claim's copies into the changes that are certain or approved, and those to propose."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from memlens.analysis.copies.finder import CopyFinder
from memlens.analysis.copies.texts import BARE_LINE
from memlens.analysis.copies.wording import (
    certain_wording,
    is_dated,
    is_field,
    lost_words,
    offered_wording,
    why_not_certain,
)
from memlens.eval import MemoryCheck, approved_rewrites, home_of, place_of
from memlens.language.words import keywords
from memlens.records import MAY_REACH, Claim, stable_id
from memlens.vendor.fixing import Copy

HOMES_TRIED = 500


@dataclass(frozen=True, slots=True)
class Proposal:
    """A change that waits for the person."""

    # The entry as it is written, and the memories in it that hold the old claim, or may.
    entry: Claim
    memories: list[Claim]
    why: str
    # False while it is only a possible copy.
    is_copy: bool
    # What it could say instead: nothing, to remove it; None if memlens has no sound wording.
    text: str | None

    @property
    def at(self) -> str:
        return place_of(self.entry)

    @property
    def was(self) -> str:
        return self.entry.text

    def to_json(self) -> dict[str, Any]:
        wording = {} if self.text is None else {"text": self.text or None}
        return {"at": self.at, "was": self.was, "why": self.why} | wording


@dataclass(slots=True)
class Changes:
    copies: list[Copy] = field(default_factory=list)
    proposed: list[Proposal] = field(default_factory=list)
    # Those of the copies that the person approved.
    approved: list[Copy] = field(default_factory=list)
    # A memory that every session is given, and that says the correction and no more.
    held_in: Claim | None = None


def choose_changes(check: MemoryCheck) -> Changes:
    finder = check.finder
    assert finder
    texts, changes = finder.texts, Changes()
    approved = approved_rewrites(check.scenario, texts)
    changes.approved = [Copy(entry, text) for entry, text in approved if text != entry.text]
    changes.copies = list(changes.approved)
    answered = {place_of(entry) for entry, _ in approved}
    holders = [m for m in check.corrected if _is_given(m) and _is_the_correction(finder, m)]
    # Where several agents work on one project, each needs the correction in its own files.
    standing = {m.view.agent: m for m in reversed(holders) if m.reach == "standing"}
    if all(memory.view.agent in standing for memory in check.stale):
        changes.held_in = next((memory for memory in holders if memory.reach == "standing"), None)
    corrected = {(memory.path, texts.titles(memory)) for memory in holders}
    sure = [*check.stale, *(m for m in check.history if _can_return(finder, m))]
    sure += [m for m in check.possible if m.reach == "cut" and finder.holds_old(m)]
    settled = set(sure)
    for at, memories in _by_entry(finder, [*sure, *check.possible]).items():
        memory, entry = memories[0], texts.as_written(memories[0])
        if at in answered:
            continue
        if memory not in settled:
            why = f"It may be a copy. {check.doubts[memory.id]}"
            text = offered_wording(finder, memory, is_copy=False)
            changes.proposed.append(Proposal(entry, memories, why, False, text))
        elif doubt := why_not_certain(finder, memory) or _doubt_about_owner(check, finder, memory):
            text = offered_wording(finder, memory, is_copy=True)
            # Memory that holds the correction already does not need it again.
            own = (m for m in check.corrected if m.view.agent == memory.view.agent)
            is_held = any(map(_is_given, own)) and not is_field(finder, memory)
            text = "" if is_held and text == finder.correction else text
            changes.proposed.append(Proposal(entry, memories, doubt, True, text))
        else:
            # A section needs the correction once, and not at all if every session gets it anyway.
            is_spare = memory.view.agent in standing
            is_spare |= (memory.path, texts.titles(memory)) in corrected
            is_kept = is_dated(memory) or is_field(finder, memory) or entry.text != memory.text
            text = "" if is_spare and not is_kept else certain_wording(finder, memory)
            changes.copies.append(Copy(entry, text or ""))
            corrected.add((memory.path, texts.titles(memory)))
    changes.copies += _addition(check, finder, changes)
    return changes


def words_lost(claim: str, copy: Copy) -> list[str]:
    return [] if copy.is_new else lost_words(claim, copy.memory.text, copy.text)


def _doubt_about_owner(check: MemoryCheck, finder: CopyFinder, memory: Claim) -> str | None:
    """Why the person must confirm a copy that another profile has too, if they must."""
    others = (m for m in check.possible if m.owner not in (memory.owner, None))
    if not memory.owner or finder.decision(memory) or not any(map(finder.holds_old, others)):
        return None
    return (
        f"It is in the memory of {memory.owner}, and another has it too. Check that this is meant."
    )


def _by_entry(finder: CopyFinder, memories: list[Claim]) -> dict[str, list[Claim]]:
    by_place: dict[str, list[Claim]] = {}
    for memory in dict.fromkeys(memories):
        by_place.setdefault(place_of(finder.texts.as_written(memory)), []).append(memory)
    return by_place


def _addition(check: MemoryCheck, finder: CopyFinder, changes: Changes) -> list[Copy]:
    """The correction as a new entry, if no lasting memory holds it or is about to."""
    is_waiting = any(proposal.is_copy or not changes.copies for proposal in changes.proposed)
    approved = (replace(copy.memory, text=copy.text) for copy in changes.approved if copy.text)
    is_waiting |= any(map(finder.seems_old, approved))
    if not finder.correction or is_waiting or not (changes.copies or check.state == "missing"):
        return []
    changed = {copy.memory.id for copy in changes.copies}
    will_hold = [m for m in check.corrected if _is_given(m) and m.id not in changed] + [
        copy.memory
        for copy in changes.copies
        if _is_lasting(copy.memory) and copy.text
        if finder.value.has_new(copy.text) or finder.holds_new(replace(copy.memory, text=copy.text))
    ]
    stale = [copy.memory for copy in changes.copies]
    if will_hold:
        return []
    fits = partial(_is_a_fit_neighbour, finder)
    homes = [memory for memory in check.after if _is_lasting(memory)]
    home = home_of(check.scenario, homes, stale)
    own = [memory for memory in homes if home and memory.path == home.path]
    if not (home and own and fits(own[-1])):
        # The end of a file can be under another person's heading.
        home = home_of(check.scenario, list(filter(fits, homes[:HOMES_TRIED])), stale)
        own = [memory for memory in homes if home and memory.path == home.path]
    if not home:
        return []
    line = None if fits(own[-1]) else home.line
    text = " ".join(finder.correction.split())
    new = Claim(
        id=stable_id("added", text),
        view=home.view,
        path=home.path,
        text=text,
        reach=home.view.reach,
    )
    return [Copy(replace(new, project=home.project, line=line), text, is_new=True)]


def _is_a_fit_neighbour(finder: CopyFinder, memory: Claim) -> bool:
    """Whether a new entry beside this one would be about what the correction is about."""
    if not memory.line:
        return not finder.about
    is_free = not finder.subjects.unknown_title(memory) and finder.is_under_its_title(memory)
    raw = finder.texts.file_text(memory.path).split("\n")[memory.line - 1]
    return is_free and not (raw[:1].isspace() or raw[:1] == "|" or is_field(finder, memory))


def _is_the_correction(finder: CopyFinder, memory: Claim) -> bool:
    says_all = finder.is_corrected(memory) or keywords(finder.correction) <= keywords(memory.text)
    is_it = says_all and finder.is_only_the_correction(memory)
    return is_it and _is_lasting(memory) and not finder.subjects.unknown_title(memory)


def _can_return(finder: CopyFinder, memory: Claim) -> bool:
    """Whether it is a copy that only a budget, a fault or a low score keeps from a session."""
    loads = memory.view.stage == "memory" or memory.reach == "cut"
    is_kept_out = memory.status == "current" and memory.reach in ("stored", "cut")
    may_return = loads and is_kept_out and memory.view.reach in MAY_REACH
    return may_return and finder.is_stale(replace(memory, reach=memory.view.reach))


def _is_given(memory: Claim) -> bool:
    """A cut correction may be found by a search, but is no reason to leave out one that loads."""
    return memory.may_reach and memory.reach != "cut"


def _is_lasting(memory: Claim) -> bool:
    return memory.view.stage != "derived" and memory.mark != BARE_LINE and not is_dated(memory)
