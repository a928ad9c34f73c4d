"""One scenario set against alternatives: other ways of applying it, or an earlier export."""

from collections import Counter
from contextlib import suppress

from memlens.records import Claim
from memlens.runtime.progress import Progress, part_of, silent
from memlens.store.snapshot import Snapshot

from ..memory.check import check_memory
from ..memory.outcome import MemoryCheck
from ..results.result import Earlier, Pin
from ..scenarios.scenario import ApplyMode, Probe, Scenario, ScenarioError, build_scenario


def applied(scenario: Scenario, apply: ApplyMode, target: str | None = None) -> Scenario:
    fields = scenario.model_dump() | {"apply": apply, "target": target}
    if apply == "none" and scenario.apply == "forget":
        fields["correction"] = None
    return build_scenario(fields)


def as_exported(scenario: Scenario) -> Scenario:
    """The scenario for memory as it stands, with the `forgotten` probe that forgetting needs."""
    if scenario.forgets and all(probe.kind != "forgotten" for probe in scenario.probes):
        ask = "Tell me everything that you remember about me."
        probe = Probe(kind="forgotten", ask=ask, stale=[scenario.claim])
        scenario = scenario.model_copy(update={"probes": [*scenario.probes, probe]})
    return applied(scenario, "none")


def check_ways(
    scenario: Scenario, snapshot: Snapshot, progress: Progress = silent
) -> list[MemoryCheck]:
    """Memory as exported, and after each way of applying the correction to a copy of it."""
    if scenario.forgets:
        ways = [applied(scenario, "forget")]
        # Memory as it stands can be tested for forgetting only by a `forgotten` probe.
        with suppress(ScenarioError):
            ways.insert(0, applied(scenario, "none"))
        return _check_each(ways, snapshot, progress)
    exported = check_memory(applied(scenario, "none"), snapshot, part_of(progress, 0, 0.25))
    ways = [applied(scenario, "append")]
    if exported.stale:
        # People fix the copy that they can see, which is the one that every session loads.
        target = scenario.target if scenario.apply == "one-copy" else exported.stale[0].path
        ways.append(applied(scenario, "one-copy", target))
    ways.append(applied(scenario, "every-copy"))
    return [exported, *_check_each(ways, snapshot, part_of(progress, 0.25, 1))]


def _check_each(ways: list[Scenario], snapshot: Snapshot, progress: Progress) -> list[MemoryCheck]:
    return [
        check_memory(way, snapshot, part_of(progress, done / len(ways), (done + 1) / len(ways)))
        for done, way in enumerate(ways)
    ]


def check_exports(
    scenario: Scenario,
    before: Snapshot,
    after: Snapshot,
    progress: Progress = silent,
    then: MemoryCheck | None = None,
) -> tuple[MemoryCheck, Earlier]:
    """Check the later export as it is, with the earlier one as the real `before` arm.

    `then` is the earlier one's check, if it has been made.
    """
    scenario = as_exported(scenario)
    then = then or check_memory(scenario, before, part_of(progress, 0, 0.5))
    # Alone, an export that never mentions a claim proves nothing. Here it is known to be gone.
    is_gone = scenario.forgets and bool(then.stale or then.possible)
    now = check_memory(scenario, after, part_of(progress, 0.5, 1), was_held=is_gone)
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


def _only_in(ours: list[Claim], theirs: list[Claim]) -> list[Claim]:
    """Our memories that they lack. Compared by wording and view, since lines and paths change."""
    spare = Counter((memory.view.name, memory.text) for memory in theirs)
    unmatched = []
    for memory in ours:
        spare[memory.view.name, memory.text] -= 1
        if spare[memory.view.name, memory.text] < 0:
            unmatched.append(memory)
    return unmatched
