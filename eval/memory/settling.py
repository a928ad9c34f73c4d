"""Keeps what the person settles about a claim's copies, for every later run and import."""

from collections.abc import Iterable

from memlens.analysis.copies.decisions import changing_decisions, entry_key, last_decided, text_key
from memlens.analysis.copies.search import texts_of
from memlens.records import Claim
from memlens.store.snapshot import Snapshot

from ..scenarios.masked import masked_scenario
from ..scenarios.naming import is_file, refers_to
from ..scenarios.scenario import Scenario, ScenarioError
from .outcome import MemoryCheck


def settle_copies(
    scenario: Scenario, snapshot: Snapshot, memories: Iterable[Claim], is_copy: bool | None
) -> Scenario:
    """Stores whether these memories are copies. None takes a decision back.

    A scenario's own lists outrank decisions, so it is returned without what they say of these.
    """
    texts, memories = texts_of(snapshot), list(memories)
    claim = masked_scenario(scenario, snapshot).claim
    with changing_decisions(_claim(scenario, snapshot)) as decisions:
        for key in (entry_key(texts, memory, claim) for memory in memories):
            decisions.copies.pop(key, None)
            decisions.copies |= {} if is_copy is None else {key: is_copy}
    settled = {memory.id for memory in memories}

    def without_them(reference: str) -> list[str]:
        if not any(refers_to(reference, memory) for memory in memories):
            return [reference]
        # An entry that names a whole file still holds for the file's other memories.
        others = (m for m in texts.held.memories if m.may_reach and m.id not in settled)
        return [memory.id for memory in others if refers_to(reference, memory)]

    lists = {"copies": scenario.copies, "not_copies": scenario.not_copies}
    return scenario.model_copy(
        update={
            name: [e for reference in own for e in without_them(reference)]
            for name, own in lists.items()
        }
    )


def settle_places(
    scenario: Scenario, snapshot: Snapshot, places: Iterable[str], is_copy: bool
) -> Scenario:
    """As `settle_copies`, for entries and unread files that are named as in a scenario."""
    texts = texts_of(snapshot)
    for place in places:
        named = [m for m in (*texts.held.memories, *texts.bare) if refers_to(place, m)]
        files = [] if is_copy else [path for path in texts.paths if is_file(place, path)]
        if not (named or files):
            raise ScenarioError(
                f"“{place}” names nothing in this export. Give PATH:LINE, or an id."
            )
        scenario = settle_copies(scenario, snapshot, named, is_copy)
        settle_files(scenario, snapshot, files)
    return scenario


def settle_files(scenario: Scenario, snapshot: Snapshot, paths: Iterable[str]) -> None:
    """Stores that the person has looked through these unread files, and found no copy."""
    with changing_decisions(_claim(scenario, snapshot)) as decisions:
        decisions.files.update(map(text_key, paths))


def settle_the_rest(scenario: Scenario, snapshot: Snapshot) -> None:
    """Stores that the person has looked for other wordings in what memory holds now."""
    texts = texts_of(snapshot)
    with changing_decisions(_claim(scenario, snapshot)) as decisions:
        decisions.checked.update(text_key(m.text) for m in (*texts.held.memories, *texts.bare))


def forget_decisions(scenario: Scenario, snapshot: Snapshot) -> None:
    with changing_decisions(_claim(scenario, snapshot)) as decisions:
        decisions.copies, decisions.files, decisions.checked = {}, set(), set()


def decisions_mark(scenario: Scenario, snapshot: Snapshot) -> int:
    """Changes whenever a decision does, so that a kept check is known to be out of date."""
    return last_decided(_claim(scenario, snapshot))


def with_decisions(scenario: Scenario, check: MemoryCheck) -> Scenario:
    """The scenario with what was settled in its own lists, to be run on another computer."""
    lists = {"copies": check.confirmed, "not_copies": check.dismissed}
    return scenario.model_copy(
        update={
            name: list(dict.fromkeys([*getattr(scenario, name), *(m.id for m in memories)]))
            for name, memories in lists.items()
        }
    )


def _claim(scenario: Scenario, snapshot: Snapshot) -> str:
    return masked_scenario(scenario, snapshot).full_claim
