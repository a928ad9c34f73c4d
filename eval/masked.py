"""A scenario with its secrets masked, as they are in the memory that it is checked against."""

from memlens.masking import masked

from .scenario import Probe, Scenario


def masked_scenario(scenario: Scenario) -> Scenario:
    claim = masked(scenario.claim)
    correction = scenario.correction and masked(scenario.correction)
    # A probe gives a password alone, where nothing says that it is one.
    like = f"{claim} {correction}"

    def each(texts: list[str]) -> list[str]:
        return [masked(text, like) for text in texts]

    def probe(one: Probe) -> Probe:
        wordings = {"stale": each(one.stale), "current": each(one.current)}
        return one.model_copy(update=wordings | {"ask": masked(one.ask, like)})

    return scenario.model_copy(
        update={
            "id": masked(scenario.id, like),
            "claim": claim,
            "correction": correction,
            "copies": each(scenario.copies),
            "not_copies": each(scenario.not_copies),
            "probes": list(map(probe, scenario.probes)),
        }
    )
