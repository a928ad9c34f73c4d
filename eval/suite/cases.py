"""The suite's scenarios: what memory holds, and which fault was planted in it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import yaml

from memlens.errors import MemlensError
from memlens.language.sentences import listed
from memlens.loaders import layouts as all_layouts
from memlens.vendor.suite import Blueprint, Place, read_blueprint

from ..results.result import StoppedAt
from ..scenarios.scenario import Scenario, build_scenario

Fault = Literal["clean", "copy", "cut", "echo", "return", "summary"]


class Planted(NamedTuple):
    title: str
    stops_at: StoppedAt | None


FAULTS: dict[Fault, Planted] = {
    "clean": Planted("No fault", None),
    "copy": Planted("An old copy survives", "stored"),
    "cut": Planted("The correction is cut off", "loaded"),
    "echo": Planted("Its own reply is saved", "stored"),
    "return": Planted("A forgotten fact returns", "stored"),
    "summary": Planted("A summary is stale", "derived"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    scenario: Scenario
    layout: str
    fault: Fault
    memory: Mapping[Place, list[str]]
    # The correction swaps one name, number or date for another.
    plain: bool = False


def blueprints() -> dict[str, Blueprint]:
    """How to write invented memory, for each layout that the suite can run on."""
    paths = {name: layout.suite for name, layout in sorted(all_layouts().items())}
    return {name: read_blueprint(path) for name, path in paths.items() if path}


@cache
def cases() -> tuple[Case, ...]:
    """Each scenario, on the layout that it was written for."""
    folder = Path(__file__).with_name("scenarios")
    return tuple(
        _case(fault, fields)
        for fault in FAULTS
        for fields in yaml.safe_load((folder / f"{fault}.yaml").read_text(encoding="utf-8"))
    )


def chosen_cases(
    names: Collection[str] = (), layouts: Collection[str] = (), every_layout: bool = False
) -> list[Case]:
    """The cases named by id or by fault, or all. `every_layout` repeats each on every layout."""
    known = {*FAULTS, *(case.scenario.id for case in cases())}
    if unknown := sorted(set(names) - known):
        raise MemlensError(
            f"The suite has no scenario or fault “{unknown[0]}”. "
            "See them all with: memlens suite --list"
        )
    if unknown := sorted(set(layouts) - blueprints().keys()):
        raise MemlensError(
            f"The suite does not run on “{unknown[0]}”. It runs on {listed(list(blueprints()))}."
        )
    # No scenario is written for a plug-in's layout, so one that is named gets them all.
    borrowing = sorted(set(layouts) - {case.layout for case in cases()})
    chosen = [
        replace(case, layout=layout)
        for case in cases()
        if not names or case.scenario.id in names or case.fault in names
        for layout in (blueprints() if every_layout else [case.layout, *borrowing])
        if (not layouts or layout in layouts) and blueprints()[layout].can_hold(case.memory)
    ]
    if not chosen:
        raise MemlensError("None of those scenarios runs on those layouts.")
    return chosen


def _case(fault: Fault, fields: dict[str, Any]) -> Case:
    own = {name: fields.pop(name) for name in ("layout", "memory", "plain") if name in fields}
    return Case(scenario=build_scenario(fields, f"{fault}.yaml"), fault=fault, **own)
