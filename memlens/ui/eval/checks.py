"""What the flow works out about memory. Each is kept until one of its inputs changes."""

from dataclasses import dataclass, replace
from functools import partial

from memlens import eval as evaluation
from memlens.eval import MemoryCheck, Result, Scenario
from memlens.fixing import replay
from memlens.fixing.plan import Plan, plan_fix
from memlens.runtime.progress import Progress, part_of
from memlens.store import catalog
from memlens.store.snapshot import Snapshot
from memlens.ui.eval.state import Flow
from memlens.ui.frame import session, work


@dataclass(frozen=True, slots=True)
class MemoryNow:
    """Memory as it is in the chosen export."""

    snapshot: Snapshot
    # As it was typed, and without its questions, so that editing one redoes no check.
    scenario: Scenario
    result: Result

    @property
    def check(self) -> MemoryCheck:
        return self.result.check


def memory_now(flow: Flow, snapshot: Snapshot) -> MemoryNow | None:
    """Check the export for the flow's claim. None while that is going on."""
    scenario = flow.form.scenario([])
    others = (m for m in catalog.list_snapshots() if m.name == flow.before != snapshot.name)
    before = next(map(session.opened, others), None)

    def check(progress: Progress) -> Result:
        if not before:
            checked = evaluation.check_memory(evaluation.as_exported(scenario), snapshot, progress)
            return evaluation.run_scenario(checked, None, snapshot=snapshot)
        checked, earlier = evaluation.check_exports(scenario, before, snapshot, progress)
        if flow.fix:
            # These are slips when a person compares exports, and only to be expected after a fix.
            checked.remarks = checked.remarks_except("unmatched", "earlier")
        return evaluation.run_scenario(checked, None, snapshot=snapshot, earlier=earlier)

    inputs = _inputs(scenario, snapshot), before and before.manifest.analysis
    result = work.needed("Looking for the old claim", inputs, check, patient=True)
    return MemoryNow(snapshot, scenario, result) if result else None


def plan(scenario: Scenario, snapshot: Snapshot) -> Plan | None:
    planning = partial(plan_fix, scenario, snapshot)
    return work.needed("Planning the fix", _inputs(scenario, snapshot), planning, patient=True)


def rehearsed(planned: Plan) -> list[Result] | None:
    # A rehearsal stores its approvals, so the mark of the decisions cannot be among its inputs.
    changes = [(copy.memory.id, copy.text) for copy in planned.copies]
    inputs = planned.snapshot.manifest.analysis, changes, outline(planned.check)
    return work.needed("Rehearsing the fix", inputs, lambda p: [replay.try_fix(planned, p)[1]])


def as_scripted(now: MemoryNow) -> list[Result] | None:
    """The rehearsal that a scenario's own `apply` asks for."""

    def check(progress: Progress) -> list[Result]:
        checked = evaluation.check_memory(now.scenario, now.snapshot, progress)
        return [evaluation.run_scenario(checked, None, snapshot=now.snapshot)]

    return work.needed("Rehearsing the scenario", _inputs(now.scenario, now.snapshot), check)


def ways(scenario: Scenario, snapshot: Snapshot) -> list[Result] | None:
    def check(progress: Progress) -> list[Result]:
        checks = evaluation.check_ways(scenario, snapshot, part_of(progress, 0, 0.9))
        return [evaluation.run_scenario(checked, None, snapshot=snapshot) for checked in checks]

    inputs = _inputs(scenario.model_copy(update={"probes": []}), snapshot)
    return work.needed("Rehearsing each way of fixing it", inputs, check)


def with_questions(checked: Result, scenario: Scenario, snapshot: Snapshot) -> Result:
    asked = evaluation.masked_scenario(scenario, snapshot)
    own = {name: getattr(asked, name) for name in ("id", "probes", "repeats", "require")}
    check = replace(checked.check, scenario=checked.check.scenario.model_copy(update=own))
    return replace(checked, check=check)


def outline(check: MemoryCheck) -> str:
    """A key that changes whenever anything that the verdict rests on does."""
    entries = [[memory.id for memory in group] for group in (check.stale, check.possible)]
    scenario = check.scenario
    return repr((scenario.claim, scenario.correction, check.state, entries, check.unread))


def _inputs(scenario: Scenario, snapshot: Snapshot) -> object:
    mark = evaluation.decisions_mark(scenario, snapshot)
    return snapshot.manifest.analysis, scenario.model_dump(exclude={"repeats", "require"}), mark
