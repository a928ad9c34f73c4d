"""Takes each scenario through the real loader, the memory check and the answers."""

from collections.abc import Sequence

from memlens.importer import open_export
from memlens.meaning.choice import available
from memlens.progress import Progress, part_of, silent
from memlens.scratch import scratch_folder

from ..answerers import Answerer
from ..cache import AnswerCache
from ..check import check_memory
from ..result import Result
from ..runner import run_scenario
from .cases import Case
from .exports import write_export
from .report import Outcome, Report


def run_case(
    case: Case,
    answerer: Answerer | None = None,
    progress: Progress = silent,
    cache: AnswerCache | None = None,
) -> Result:
    with scratch_folder() as scratch:
        snapshot = open_export(write_export(case.layout, case.memory, scratch))
    return run_scenario(check_memory(case.scenario, snapshot), answerer, progress, cache=cache)


def run_suite(
    cases: Sequence[Case],
    answerer: Answerer | None = None,
    progress: Progress = silent,
    cache: AnswerCache | None = None,
) -> Report:
    """With a `cache`, a run that was stopped asks only what it had not yet asked."""
    judged_with = "models" if available(progress) else "words"
    if answerer:
        # A model that cannot be had is one error, not a suite of inconclusive results.
        answerer.prepare(progress)
    outcomes = []
    for done, case in enumerate(cases):
        step = f"Scenario {done + 1} of {len(cases)}: {case.scenario.id}"
        own = _named(step, part_of(progress, done / len(cases), (done + 1) / len(cases)))
        own(step, 0.0)
        outcomes.append(Outcome.of(case, run_case(case, answerer, own, cache)))
    model = answerer.model if answerer else None
    return Report(model=model, judged_with=judged_with, outcomes=outcomes)


def _named(step: str, progress: Progress) -> Progress:
    return lambda _step, done: progress(step, done)
