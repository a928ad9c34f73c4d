"""Applies a correction to a copy of memory, and rebuilds memory as it was before."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import datetime

from memlens.analysis.copies.finder import CopyFinder
from memlens.analysis.copies.texts import line_numbers
from memlens.analysis.copies.wording import offered_wording
from memlens.context import ContextBuilder, Session, StoredInputs
from memlens.language.sentences import listed
from memlens.language.words import keywords
from memlens.records import MAY_REACH, REACHES, Claim, View, stable_id

from ..scenarios.naming import is_file
from ..scenarios.scenario import Scenario, ScenarioError
from .approved import Rewrite, approved_rewrites

# Where a fact goes when the export has no view that a session is known to be given.
_ADDED_FACTS = View(
    layout="eval",
    name="given",
    title="Given facts",
    stage="memory",
    reach="standing",
    known="unknown",
    rule="Written by the eval.",
    template="What you remember about the user:\n{entries}",
)


def rehearsal(scenario: Scenario, finder: CopyFinder, memories: list[Claim]) -> list[Rewrite]:
    """What `apply` does to each copy. One that has no sound wording is replaced whole."""
    if scenario.apply in ("none", "append"):
        return []
    # A copy that a budget cuts today can load once the text before it is shorter.
    stale = [memory for memory in memories if finder.is_stale(_uncut(memory))]
    if scenario.apply == "one-copy":
        stale, approved = _in_target(scenario.target or "", stale), []
    else:
        approved = approved_rewrites(scenario, finder.texts)
    rewrites = list(approved)
    for memory in (m for m in stale if not any(_covers(rewrite.entry, m) for rewrite in approved)):
        # Only the memory's own words are rehearsed, and not its line's markup.
        offered = offered_wording(finder, replace(memory, line=None), is_copy=True)
        rewrites.append(Rewrite(memory, finder.correction if offered is None else offered))
    return rewrites


def replaced_whole(finder: CopyFinder, rewrites: list[Rewrite]) -> int:
    """How many entries say more than the claim, and are replaced by the correction alone."""
    whole = (rewrite.entry for rewrite in rewrites if rewrite.text == finder.correction)
    return sum(not finder.subjects.says_only(entry, finder.claim) for entry in whole)


def rewritten(memories: list[Claim], rewrites: list[Rewrite]) -> tuple[list[Claim], list[Claim]]:
    """Memory with these changes made, and the memories that they rewrote or removed."""
    by_path = defaultdict(list)
    for change in rewrites:
        by_path[change.entry.path].append(change)
    after, fixed, done = [], [], set()
    for memory in memories:
        rewrite = next((r for r in by_path.get(memory.path, ()) if _covers(r.entry, memory)), None)
        if not rewrite:
            after.append(memory)
            continue
        fixed.append(memory)
        if rewrite.text and rewrite.entry.id not in done:
            done.add(rewrite.entry.id)
            after.append(_with_text(memory, rewrite.text))
    return after, fixed


def with_correction(scenario: Scenario, memories: list[Claim], stale: list[Claim]) -> list[Claim]:
    """Memory with the correction added where an assistant would put it."""
    # A list that is kept by date has room for its newest entries.
    newest = max((m.written_at for m in memories if m.written_at), default=None)
    return [
        *memories,
        new_memory(scenario.correction or "", home_of(scenario, memories, stale), newest),
    ]


def undo_correction(
    scenario: Scenario, memories: list[Claim], stale: list[Claim], corrected: list[Claim]
) -> tuple[list[Claim], bool]:
    """Memory with the old claim and no correction, and whether it had to be reconstructed.

    Its budgets are not yet spent anew, since only a run with answers needs that.
    """
    corrected = [memory for memory in corrected if memory.may_reach]
    removed = {memory.id for memory in corrected}
    before = [memory for memory in memories if memory.id not in removed]
    if stale and not corrected:
        return before, False
    # The old claim goes back to where the correction stands now.
    home = home_of(scenario, corrected or memories, stale)
    if not any(home and memory.view == home.view for memory in stale):
        restored = new_memory(scenario.claim, home, home.written_at if home else None)
        if home and home.id in removed:
            restored = replace(restored, line=home.line, cluster=home.cluster)
        before.append(restored)
    return before, True


def builder_for(
    memories: list[Claim], stored: StoredInputs | None, project: str | None = None
) -> ContextBuilder:
    """A main session on one owner's memories, as a scenario has left them."""
    owners = Counter(memory.owner for memory in memories if memory.owner)
    session = Session(owner=max(owners, key=owners.__getitem__, default=None), project=project)
    return ContextBuilder(memories, stored, session)


def new_memory(text: str, beside: Claim | None = None, written_at: datetime | None = None) -> Claim:
    view, path = (beside.view, beside.path) if beside else (_ADDED_FACTS, _ADDED_FACTS.title)
    return Claim(
        id=stable_id("added", text),
        view=view,
        path=path,
        text=text,
        reach=view.reach,
        project=beside.project if beside else None,
        written_at=written_at,
    )


def _covers(entry: Claim, memory: Claim) -> bool:
    """Whether a memory is this entry, or a part of it on the same lines."""
    on_its_lines = entry.path == memory.path and memory.line in line_numbers(entry)
    return entry.id == memory.id or (
        on_its_lines and keywords(memory.statement) <= keywords(entry.statement)
    )


def _uncut(memory: Claim) -> Claim:
    return replace(memory, reach="standing") if memory.reach == "cut" else memory


def rebudgeted(changed: list[Claim], stored: StoredInputs | None) -> list[Claim]:
    """Each memory with the reach that it has once the budgets are spent on the changed text."""
    builder = builder_for(changed, stored)
    return [
        replace(memory, reach=reach, note=builder.reasons.get(memory.id))
        if not memory.project and (reach := builder.reach(memory)) != memory.reach
        else memory
        for memory in changed
    ]


def _with_text(memory: Claim, text: str) -> Claim:
    return replace(memory, id=stable_id("fixed", memory.id, text), text=text, status="current")


def _in_target(target: str, stale: list[Claim]) -> list[Claim]:
    paths = sorted({memory.path for memory in stale})
    chosen = [target] if target in paths else [path for path in paths if is_file(target, path)]
    if len(chosen) != 1:
        problem = "names several files" if chosen else "holds no copy of the claim"
        where = f"Copies are in {listed(paths[:8])}." if paths else "No file does."
        raise ScenarioError(f"target: “{target}” {problem}. {where}")
    return [memory for memory in stale if memory.path == chosen[0]]


def home_of(scenario: Scenario, memories: list[Claim], stale: list[Claim]) -> Claim | None:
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
