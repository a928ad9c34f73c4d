"""A worksheet as it reads now: the export's answers, the person's, and the eval's."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from memlens.eval import RunSummary, list_runs, masks_in
from memlens.language.dates import day, moment
from memlens.reading.masking import masked
from memlens.review.queue import QueueItem
from memlens.review.reviews import DECISIONS, FIXING, Review
from memlens.review.storage import Event
from memlens.review.verification import describe_run, linked_run
from memlens.review.worksheet import FIELDS, NOT_RECORDED, fill
from memlens.store.snapshot import Snapshot

Standing = Literal["unchallenged", "challenged", "confirmed"]
STANDINGS: dict[Standing, str] = {
    "unchallenged": "Not confirmed by you",
    "challenged": "Disputed",
    "confirmed": "Confirmed by you",
}
_MARKUP = re.compile(r"[\\`*_\[\]<>|&!#~$]")


@dataclass(frozen=True, slots=True)
class Sheet:
    entry: QueueItem
    standing: Standing
    # Every one of FIELDS, and the names of those that the person wrote.
    fields: dict[str, str]
    edited: list[str]
    # The fields for which nothing is recorded.
    blank: list[str]
    run: RunSummary | None
    history: list[Event]


def sheet(snapshot: Snapshot, queued: QueueItem, runs: list[RunSummary] | None = None) -> Sheet:
    review, case = queued.review, queued.case
    known = dict(review.filled) if review else {}
    # Once a claim is gone, the export knows less about it than its review does.
    if case and (not review or review.held):
        known = fill(snapshot, case)
    run = linked_run(review, list_runs() if runs is None else runs) if review else None
    if review:
        known |= _decision_fields(review, known) | review.edits
        if review.due:
            known["recheck"] = f"On {review.due_day}. {known.get('recheck', '')}".strip()
        removed = f"Run {review.run}, which has been deleted." if review.run else ""
        known["verification"] = describe_run(run) if run else removed
    like = masks_in(snapshot)
    fields = {name: masked(known.get(name) or NOT_RECORDED, like) for name in FIELDS}
    edited, history = (list(review.edits), review.history) if review else ([], [])
    blank = [name for name in FIELDS if not known.get(name)]
    return Sheet(queued, _standing(queued), fields, edited, blank, run, history)


def to_markdown(snapshot: Snapshot, queue_items: Iterable[QueueItem]) -> str:
    lines, runs = [f"# Memory review: {_escaped(snapshot.name)}"], list_runs()
    for worksheet in (sheet(snapshot, queued, runs) for queued in queue_items):
        lines += ["", f"## {_escaped(' '.join(worksheet.fields['claim'].split()))}", ""]
        lines += [f"{STANDINGS[worksheet.standing]}. Review: {worksheet.entry.state}.", ""]
        lines += ["| Field | Entry |", "|---|---|"]
        for name, text in worksheet.fields.items():
            title = f"{FIELDS[name]} (edited)" if name in worksheet.edited else FIELDS[name]
            lines.append(f"| {title} | {_escaped(text)} |")
        history = [f"- {moment(event.time)}: {_escaped(event.what)}" for event in worksheet.history]
        lines += ["", *history] if history else []
    return "\n".join(lines) + "\n"


def _decision_fields(review: Review, known: dict[str, str]) -> dict[str, str]:
    if not (review.decision and review.decided_at):
        return {}
    when, wording = day(review.decided_at), f": “{review.wording}”" if review.wording else ""
    fields = {
        "decision": f"{DECISIONS[review.decision]}, on {when}{wording}",
        "recheck": known.get("recheck") or "When it changes, returns or is contradicted.",
    }
    # The export fills in a recheck trigger for live state alone.
    is_live = "recheck" in known
    if review.decision in ("keep", *FIXING) and not (review.reopened or is_live):
        fields["authority"] = f"Your decision of {when}."
    return fields


def _standing(queued: QueueItem) -> Standing:
    review = queued.review
    if review and review.decision and not review.reopened:
        by_decision: dict[str, Standing] = {"keep": "confirmed", "dismiss": "unchallenged"}
        return by_decision.get(review.decision, "challenged")
    case = queued.case
    doubted = case and (case.against or case.has("overreach") or case.memory.status != "current")
    return "challenged" if doubted or (review and review.decision in FIXING) else "unchallenged"


def _escaped(text: str) -> str:
    """The text with its Markdown escaped, since the file is shared and viewers fetch images."""
    return "<br>".join(_MARKUP.sub(r"\\\g<0>", line) for line in text.splitlines())
