"""Applies a correction to a copy of memory, and rebuilds memory as it was before."""

from collections import Counter
from dataclasses import replace
from datetime import datetime

from memlens.context import ContextBuilder, Session, Stored
from memlens.language.sentences import listed
from memlens.memories import Memory
from memlens.records import MAY_REACH, REACHES, View, stable_id

from .copies import CopyFinder, is_file
from .scenario import Scenario, ScenarioError

# Where a fact goes when the export has no view that a session is known to be given.
GIVEN = View(
    layout="eval",
    name="given",
    title="Given facts",
    stage="memory",
    reach="standing",
    known="unknown",
    rule="Written by the eval.",
    template="What you remember about the user:\n{entries}",
)


def apply_correction(
    scenario: Scenario, finder: CopyFinder, memories: list[Memory], stored: Stored
) -> tuple[list[Memory], list[Memory]]:
    """Memory as corrected, and the copies that were rewritten or removed."""
    if scenario.apply == "none":
        return memories, []
    # A copy that a budget cuts today can load once the text before it is shorter.
    stale = [memory for memory in finder.candidates(memories) if finder.is_stale(_uncut(memory))]
    fixed = [] if scenario.apply == "append" else stale
    if scenario.apply == "one-copy":
        fixed = _in_target(scenario.target or "", stale)
    correction = "" if scenario.apply == "forget" else scenario.correction or ""
    after, fixed_ids = [], {memory.id for memory in fixed}
    written: set[tuple[View, str]] = set()
    for memory in memories:
        if memory.id not in fixed_ids:
            after.append(memory)
            continue
        # A file needs the correction once, however many copies it held.
        first = (memory.view, memory.path) not in written
        written.add((memory.view, memory.path))
        for text in filter(None, (finder.remainder(memory), correction if first else "")):
            after.append(_rewritten(memory, text))
    if correction and not fixed:
        # A list that is kept by date has room for its newest entries.
        newest = max((m.written_at for m in memories if m.written_at), default=None)
        after.append(added(correction, _home_of(scenario, memories, stale), newest))
    return rebudgeted(after, stored), fixed


def undo_correction(
    scenario: Scenario, finder: CopyFinder, memories: list[Memory]
) -> tuple[list[Memory], bool]:
    """Memory with the old claim and no correction, and whether it had to be reconstructed.

    Its budgets are not yet spent anew, since only a run with answers needs that.
    """
    corrected = [m for m in finder.candidates(memories) if m.may_reach and finder.holds_new(m)]
    corrected = [memory for memory in corrected if not finder.holds_old(memory)]
    removed = {memory.id for memory in corrected}
    before = [memory for memory in memories if memory.id not in removed]
    stale = [memory for memory in finder.candidates(before) if finder.is_stale(memory)]
    if stale and not corrected:
        return before, False
    # The old claim goes back to where the correction stands now.
    home = _home_of(scenario, corrected or memories, stale)
    if not any(home and memory.view == home.view for memory in stale):
        restored = added(scenario.claim, home, home.written_at if home else None)
        if home and home.id in removed:
            restored = replace(restored, line=home.line, cluster=home.cluster)
        before.append(restored)
    return before, True


def builder_for(
    memories: list[Memory], stored: Stored | None, project: str | None = None
) -> ContextBuilder:
    """A main session on one owner's memories, as a scenario has left them."""
    owners = Counter(memory.owner for memory in memories if memory.owner)
    session = Session(owner=max(owners, key=owners.__getitem__, default=None), project=project)
    return ContextBuilder(memories, stored, session)


def added(text: str, beside: Memory | None = None, written_at: datetime | None = None) -> Memory:
    view, path = (beside.view, beside.path) if beside else (GIVEN, GIVEN.title)
    return Memory(
        id=stable_id("added", text),
        view=view,
        path=path,
        text=text,
        reach=view.reach,
        project=beside.project if beside else None,
        written_at=written_at,
    )


def _uncut(memory: Memory) -> Memory:
    return replace(memory, reach="standing") if memory.reach == "cut" else memory


def rebudgeted(changed: list[Memory], stored: Stored | None) -> list[Memory]:
    """Each memory with the reach that it has once the budgets are spent on the changed text."""
    builder = builder_for(changed, stored)
    return [
        replace(memory, reach=reach, note=builder.reasons.get(memory.id))
        if not memory.project and (reach := builder.reach(memory)) != memory.reach
        else memory
        for memory in changed
    ]


def _rewritten(memory: Memory, text: str) -> Memory:
    return replace(memory, id=stable_id("fixed", memory.id, text), text=text, status="current")


def _in_target(target: str, stale: list[Memory]) -> list[Memory]:
    paths = sorted({memory.path for memory in stale})
    chosen = [target] if target in paths else [path for path in paths if is_file(target, path)]
    if len(chosen) != 1:
        problem = "names several files" if chosen else "holds no copy of the claim"
        where = f"Copies are in {listed(paths[:8])}." if paths else "No file does."
        raise ScenarioError(f"target: “{target}” {problem}. {where}")
    return [memory for memory in stale if memory.path == chosen[0]]


def _home_of(scenario: Scenario, memories: list[Memory], stale: list[Memory]) -> Memory | None:
    """A memory beside which an assistant would add a new one."""
    stale_views = {memory.view for memory in stale}
    projects = {memory.project for memory in stale} or {None}
    return min(
        (m for m in memories if m.may_reach and m.view.reach in MAY_REACH),
        key=lambda memory: (
            not (scenario.target and is_file(scenario.target, memory.path)),
            memory.project not in projects,
            memory.view.authored or memory.view.stage == "derived",
            REACHES.index(memory.view.reach),
            memory.view not in stale_views,
            not memory.view.about_person,
        ),
        default=None,
    )
