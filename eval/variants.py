"""One scenario set against alternatives: other ways of applying it, or an earlier export."""

from collections import Counter
from contextlib import suppress

from memlens.context import stored
from memlens.memories import Memory, inventory
from memlens.progress import Progress, part_of, silent
from memlens.store.snapshot import Snapshot

from .check import MemoryCheck, check_memory
from .result import Earlier, Pin
from .scenario import ApplyMode, Scenario, ScenarioError, build_scenario


def applied(scenario: Scenario, apply: ApplyMode, target: str | None = None) -> Scenario:
    fields = scenario.model_dump() | {"apply": apply, "target": target}
    if apply == "none" and scenario.apply == "forget":
        fields["correction"] = None
    return build_scenario(fields)


def check_ways(
    scenario: Scenario, snapshot: Snapshot, progress: Progress = silent
) -> list[MemoryCheck]:
    """Memory as exported, and after each way of applying the correction to a copy of it."""
    if scenario.forgets:
        ways = [applied(scenario, "forget")]
        # Memory as it stands can be tested for forgetting only by a `forgotten` probe.
        with suppress(ScenarioError):
            ways.insert(0, applied(scenario, "none"))
        return _each(ways, snapshot, progress)
    as_exported = check_memory(applied(scenario, "none"), snapshot, part_of(progress, 0, 0.25))
    ways = [applied(scenario, "append")]
    if as_exported.stale:
        # People fix the copy that they can see, which is the one that every session loads.
        target = scenario.target if scenario.apply == "one-copy" else as_exported.stale[0].path
        ways.append(applied(scenario, "one-copy", target))
    ways.append(applied(scenario, "every-copy"))
    return [as_exported, *_each(ways, snapshot, part_of(progress, 0.25, 1))]


def _each(ways: list[Scenario], snapshot: Snapshot, progress: Progress) -> list[MemoryCheck]:
    return [
        check_memory(way, snapshot, part_of(progress, done / len(ways), (done + 1) / len(ways)))
        for done, way in enumerate(ways)
    ]


def check_exports(
    scenario: Scenario, before: Snapshot, after: Snapshot, progress: Progress = silent
) -> tuple[MemoryCheck, Earlier]:
    """Check the later export as it is, with the earlier one as the real `before` arm."""
    scenario = applied(scenario, "none")
    then = check_memory(scenario, before, part_of(progress, 0, 0.5))
    now = check_memory(scenario, after, part_of(progress, 0.5, 1))
    if then.stale and now.state == "unknown" and scenario.forgets:
        # Alone, an export that never mentions a claim proves nothing. Here it is known to be gone.
        now = _forgotten(then, after) or now
    if not then.stale:
        now.note(
            "earlier",
            f"“{before.name}” holds no copy of the old claim that can reach an answer. "
            "Is it really the earlier export?",
        )
    elif any(memory.may_reach for memory in then.corrected):
        now.note("earlier", f"“{before.name}” already holds the correction.")
    else:
        now.before, now.reconstructed = then.after, False
    removed, appeared = _only_in(then.stale, now.stale), _only_in(now.stale, then.stale)
    surviving = [memory for memory in now.stale if memory not in appeared]
    return now, Earlier(Pin.of(before), removed, surviving, appeared)


def _forgotten(then: MemoryCheck, after: Snapshot) -> MemoryCheck | None:
    owners = {memory.owner for memory in then.after} | {None}
    if not (memories := [m for m in inventory(after).memories if m.owner in owners]):
        return None
    reason = "The earlier export held the old claim, and no copy of it was found in this one."
    return MemoryCheck(
        scenario=then.scenario, state="clean", reason=reason, after=memories, stored=stored(after)
    )


def _only_in(ours: list[Memory], theirs: list[Memory]) -> list[Memory]:
    """By wording and view, since an edit elsewhere moves lines and an export can be renamed."""
    spare = Counter((memory.view.name, memory.text) for memory in theirs)
    found = []
    for memory in ours:
        spare[memory.view.name, memory.text] -= 1
        if spare[memory.view.name, memory.text] < 0:
            found.append(memory)
    return found
