"""The checks and runs of this browser tab, kept so that an edit elsewhere does not redo them."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.eval import Result, Scenario
from memlens.progress import Progress, part_of
from memlens.store.snapshot import Snapshot
from memlens.ui.worked_out import worked_out


def checked(scenario: Scenario, snapshot: Snapshot, before: Snapshot | None) -> Result | None:
    """The memory check, as a result with no answers. None while it is being made."""

    def check(progress: Progress) -> Result:
        if before:
            found, earlier = evaluation.check_exports(scenario, before, snapshot, progress)
            return evaluation.run_scenario(found, None, snapshot=snapshot, earlier=earlier)
        found = evaluation.check_memory(scenario, snapshot, progress)
        return evaluation.run_scenario(found, None, snapshot=snapshot)

    exports = [export.manifest.analysis for export in (snapshot, before) if export]
    return worked_out("Checking memory", (exports, scenario), check)


def ways(scenario: Scenario, snapshot: Snapshot) -> list[Result] | None:
    def check(progress: Progress) -> list[Result]:
        checks = evaluation.check_ways(scenario, snapshot, part_of(progress, 0, 0.9))
        return [evaluation.run_scenario(found, None, snapshot=snapshot) for found in checks]

    return worked_out("Trying each way of fixing it", (snapshot.manifest.analysis, scenario), check)


def name_of(tested: Result | Scenario) -> str:
    """What answers are answers to: a checked scenario, or a bare one for recorded answers."""
    if isinstance(tested, Scenario):
        return repr((st.session_state.get("export"), tested))
    return repr(
        (tested.snapshot, tested.earlier and tested.earlier.snapshot, tested.check.scenario)
    )


def answered(tested: Result | Scenario) -> list[Result]:
    return _answered().get(name_of(tested), [])


def saving(run: Callable[[Progress], list[Result]]) -> Callable[[Progress], list[Result]]:
    """Long work that stores its runs itself, in case nobody comes back for them."""

    def run_and_save(progress: Progress) -> list[Result]:
        results = run(progress)
        for result in results:
            with suppress(MemlensError):
                evaluation.save_run(result)
        return results

    return run_and_save


def keep(tested: Result | Scenario, results: list[Result]) -> None:
    _answered()[name_of(tested)] = results
    for result in (result for result in results if not result.run):
        store(result)


def store(result: Result) -> None:
    try:
        evaluation.save_run(result)
    except MemlensError:
        st.toast("This run could not be saved. Download it to keep it.", duration="long")


def opened(run: str) -> Result:
    """This tab's own object if it has one, so that a changed grade shows in both places."""
    own = (result for results in _answered().values() for result in results if result.run == run)
    return next(own, None) or evaluation.open_run(run)


def _answered() -> dict[str, list[Result]]:
    kept: dict[str, list[Result]] = st.session_state.setdefault("answered", {})
    return kept
