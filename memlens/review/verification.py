"""From a decision to the eval: the scenario that tests it, and the runs that did."""

from typing import Any

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.eval import RunSummary, Scenario
from memlens.language.dates import moment, to_utc
from memlens.review.imports import digest
from memlens.review.reviews import FIXING, Review
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot


def scenario_for(snapshot: Snapshot, review: Review) -> Scenario:
    if review.decision not in FIXING:
        raise MemlensError("Only a decision to narrow, correct or forget has something to test.")
    held = inventory(snapshot)
    owner = review.owner if held.owners[1:] and review.owner in held.owners else None
    fields = evaluation.draft_scenario(
        review.claim, review.wording, held.people, snapshot, owner, review.about
    )
    return _scenario(review, fields | {"owner": owner})


def bare_scenario(review: Review) -> Scenario:
    """A decision's scenario without questions, which are slow to draft."""
    fields = {"id": review.id, "claim": review.claim, "correction": review.wording or None}
    return _scenario(review, fields)


def _scenario(review: Review, fields: dict[str, Any]) -> Scenario:
    apply = "every-copy" if review.wording else "forget"
    return evaluation.build_scenario(fields | {"about": review.about, "apply": apply})


def runs_of(review: Review, runs: list[RunSummary]) -> list[RunSummary]:
    """The runs that tested this claim on its assistant, or on pasted answers."""
    return [
        run
        for run in runs
        if run.run == review.run
        or (digest(run.claim) in review.wordings and run.export in (*review.exports, None))
    ]


def linked_run(review: Review, runs: list[RunSummary]) -> RunSummary | None:
    """The run that the person chose, or else the latest since the decision."""
    if review.run:
        return next((run for run in runs if run.run == review.run), None)
    if not review.decided_at:
        return None
    since = max(review.decided_at, review.undone_at or review.decided_at)
    return next((run for run in runs_of(review, runs) if (to_utc(run.time) or since) > since), None)


def describe_run(run: RunSummary) -> str:
    answers = "no model was asked" if run.answerer == "none" else f"verdict {run.verdict}"
    trial = "" if run.apply == "none" else " It was a rehearsal, on a copy of memory."
    return f"Run {run.run}, {moment(run.time)}: memory {run.memory}, {answers}.{trial}"
