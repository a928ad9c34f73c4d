"""The checks and runs of this browser tab, kept so that an edit elsewhere does not redo them."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.eval import Result, Scenario
from memlens.store.snapshot import Snapshot

CHECKS_KEPT = 12
Kept = TypeVar("Kept")


def checked(scenario: Scenario, snapshot: Snapshot, before: Snapshot | None = None) -> Result:
    """The memory check, as a result with no answers."""

    def check() -> Result:
        if before:
            found, earlier = evaluation.check_exports(scenario, before, snapshot)
            return evaluation.run_scenario(found, None, snapshot=snapshot, earlier=earlier)
        found = evaluation.check_memory(scenario, snapshot)
        return evaluation.run_scenario(found, None, snapshot=snapshot)

    exports = [export.manifest.analysis for export in (snapshot, before) if export]
    return _once(repr((exports, scenario)), check)


def ways(scenario: Scenario, snapshot: Snapshot) -> list[Result]:
    def check() -> list[Result]:
        checks = evaluation.check_ways(scenario, snapshot)
        return [evaluation.run_scenario(found, None, snapshot=snapshot) for found in checks]

    return _once(repr(("ways", snapshot.manifest.analysis, scenario)), check)


def name_of(tested: Result | Scenario) -> str:
    """What answers are answers to: a checked scenario, or a bare one for recorded answers."""
    if isinstance(tested, Scenario):
        return repr((st.session_state.get("export"), tested))
    return repr(
        (tested.snapshot, tested.earlier and tested.earlier.snapshot, tested.check.scenario)
    )


def answered(tested: Result | Scenario) -> list[Result]:
    return _answered().get(name_of(tested), [])


def keep(tested: Result | Scenario, results: list[Result]) -> None:
    _answered()[name_of(tested)] = results
    for result in results:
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


def _once(key: str, make: Callable[[], Kept]) -> Kept:
    kept: dict[str, Kept] = st.session_state.setdefault("memory checks", {})
    kept[key] = kept.pop(key) if key in kept else make()
    for old in list(kept)[:-CHECKS_KEPT]:
        del kept[old]
    return kept[key]
