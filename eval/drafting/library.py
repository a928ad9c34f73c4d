"""The scenarios on offer for a snapshot, and the saving of the person's own."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from memlens.errors import MemlensError
from memlens.importing.samples import SAMPLES_FOLDER
from memlens.records import stable_id
from memlens.runtime import home
from memlens.store.caching import per_snapshot
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

from ..scenarios.scenario import Scenario, ScenarioError, read_scenarios
from .drafts import likely_corrections, recorded_corrections


@dataclass(frozen=True, slots=True)
class Offer:
    scenario: Scenario
    source: Literal["saved", "sample", "export", "likely", "file"]


def offers(snapshot: Snapshot | None) -> tuple[list[Offer], list[str]]:
    """The scenarios to choose from, and a message for each saved one that cannot be read."""
    saved, problems = saved_scenarios()
    in_export = _in_export(snapshot) if snapshot else []
    return [*in_export, *(Offer(scenario, "saved") for scenario in saved.values())], problems


def saved_scenarios() -> tuple[dict[Path, Scenario], list[str]]:
    saved, problems = {}, []
    for path in sorted(home.folder("scenarios").glob("*.yaml")):
        try:
            [saved[path]] = read_scenarios([path])
        except ScenarioError as error:
            problems.append(str(error))
    return saved, problems


@per_snapshot
def _in_export(snapshot: Snapshot) -> list[Offer]:
    texts = {memory.text for memory in inventory(snapshot).memories}
    paths = sorted(SAMPLES_FOLDER.glob("*/scenarios/*.yaml"))
    samples = read_scenarios(path for path in paths if path.parents[1].name in snapshot.layouts)
    offered = [Offer(scenario, "sample") for scenario in samples if scenario.claim in texts]
    offered.sort(key=lambda offer: offer.scenario.apply != "none")
    scripted = {offer.scenario.claim for offer in offered if offer.scenario.apply == "none"}
    offered += [
        Offer(s, "export") for s in recorded_corrections(snapshot) if s.claim not in scripted
    ]
    return offered + [
        Offer(s, "likely") for s in likely_corrections(snapshot) if s.claim not in scripted
    ]


def save_scenario(scenario: Scenario, replace: bool = False) -> Path:
    """Keep a scenario apart from any snapshot, so that it survives a new import."""
    name = re.sub(r"[^a-z0-9-]+", "-", scenario.id.lower()).strip("-")[:60]
    # Ids that differ only in what a file name cannot hold must not share a file.
    name = name if name == scenario.id else stable_id(name or "scenario", scenario.id)
    path, text = home.folder("scenarios") / f"{name}.yaml", scenario.to_yaml()
    try:
        if not replace and path.exists() and path.read_bytes() != text.encode():
            raise ScenarioError(f"Another scenario is saved as “{scenario.id}”. Choose a new name.")
        home.write_atomically(path, text)
    except OSError as error:
        raise MemlensError(f"Could not save {path}: {error.strerror}.") from error
    return path
