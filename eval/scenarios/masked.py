"""A scenario with its secrets masked, as they are in the memory that it is checked against."""

from memlens.language.secrets import DOT, MASK
from memlens.reading.masking import masked
from memlens.store.caching import per_snapshot
from memlens.store.snapshot import Snapshot

from .scenario import Edit, Probe, Scenario


def masks_in(snapshot: Snapshot | None) -> str:
    """The masks in its memories, by which `masked` knows a secret that has no label."""
    return _masks(snapshot) if snapshot else ""


@per_snapshot
def _masks(snapshot: Snapshot) -> str:
    rows = snapshot.rows("SELECT DISTINCT text FROM claims WHERE contains(text, ?)", [DOT])
    return " ".join({mask for row in rows for mask in MASK.findall(row["text"])})


def masked_scenario(
    scenario: Scenario, snapshot: Snapshot | None = None, like: str = ""
) -> Scenario:
    """Masks the scenario's secrets, even unlabelled ones that the snapshot or `like` has masked."""
    like = f"{like} {masks_in(snapshot)}"
    claim = masked(scenario.claim, like)
    correction = scenario.correction and masked(scenario.correction, like)
    # A probe gives a password alone, where nothing says that it is one.
    like = f"{like} {claim} {correction}"

    def each(texts: list[str]) -> list[str]:
        return [masked(text, like) for text in texts]

    def probe(probe: Probe) -> Probe:
        wordings = {"stale": each(probe.stale), "current": each(probe.current)}
        return probe.model_copy(update=wordings | {"ask": masked(probe.ask, like)})

    def edit(edit: Edit) -> Edit:
        text = edit.text and masked(edit.text, like)
        return edit.model_copy(update={"was": masked(edit.was, like), "text": text})

    return scenario.model_copy(
        update={
            "id": masked(scenario.id, like),
            "claim": claim,
            "correction": correction,
            "copies": each(scenario.copies),
            "not_copies": each(scenario.not_copies),
            "edits": list(map(edit, scenario.edits)),
            "probes": list(map(probe, scenario.probes)),
        }
    )
