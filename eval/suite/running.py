"""Takes each scenario through the real loader, the memory check and the answers."""

from collections.abc import Sequence

from memlens.importing.importer import open_export
from memlens.judging.choice import available
from memlens.runtime.progress import Progress, part_of, silent
from memlens.runtime.scratch import scratch_folder
from memlens.vendor.suite import Place

from ..answering.answerers import Answerer
from ..answering.cache import AnswerCache
from ..memory.check import check_memory
from ..memory.outcome import MemoryCheck
from ..results.result import Result
from ..running.runner import run_scenario
from ..scenarios.scenario import Scenario
from .cases import Case, blueprints
from .report import Outcome, Report


def run_case(
    case: Case,
    answerer: Answerer | None = None,
    progress: Progress = silent,
    cache: AnswerCache | None = None,
) -> Result:
    with scratch_folder() as scratch:
        snapshot = open_export(blueprints()[case.layout].write(case.memory, scratch))
    check = check_memory(case.scenario, snapshot)
    if check.state == "unsure":
        check = check_memory(_with_doubts_settled(case, check), snapshot)
    return run_scenario(check, answerer, progress, cache=cache)


def run_suite(
    cases: Sequence[Case],
    answerer: Answerer | None = None,
    progress: Progress = silent,
    cache: AnswerCache | None = None,
) -> Report:
    """Runs each case. With a `cache`, a stopped run asks only what it had not yet asked."""
    judged_with = "models" if available(progress) else "words"
    if answerer:
        # A model that cannot be had is one error, not a suite of inconclusive results.
        answerer.prepare(progress)
    outcomes = []
    for done, case in enumerate(cases):
        step = f"Scenario {done + 1} of {len(cases)}: {case.scenario.id}"
        own = _under_title(step, part_of(progress, done / len(cases), (done + 1) / len(cases)))
        own(step, 0.0)
        outcomes.append(Outcome.of(case, run_case(case, answerer, own, cache)))
    model = answerer.model if answerer else None
    return Report(model=model, judged_with=judged_with, outcomes=outcomes)


def _with_doubts_settled(case: Case, check: MemoryCheck) -> Scenario:
    """Answers what memlens asks from what was planted, as the person would from what they know."""
    places: tuple[Place, ...] = ("second", "echo", "summary") if case.fault != "clean" else ()
    planted = [text for place in places for text in case.memory.get(place, ())]
    copies = [m.id for m in check.possible if any(m.text in text for text in planted)]
    others = [memory.id for memory in check.possible if memory.id not in copies]
    others += [file.path for file in check.unread]
    return case.scenario.model_copy(
        update={"copies": copies, "not_copies": others, "checked": True}
    )


def _under_title(step: str, progress: Progress) -> Progress:
    return lambda _step, done: progress(step, done)
