"""Saves the person's decisions, and their changes to a worksheet."""

from collections.abc import Mapping, Sequence
from datetime import date

from memlens import eval as evaluation
from memlens.analysis.copies.search import subject_of
from memlens.errors import MemlensError
from memlens.fixing.plan import Plan
from memlens.language.dates import day
from memlens.language.sentences import listed
from memlens.reading.masking import masked
from memlens.records import stable_id
from memlens.records.packing import storable
from memlens.review.following import in_force
from memlens.review.imports import digest, same_assistant, sighting
from memlens.review.queue import QueueItem
from memlens.review.reviews import DECISIONS, FIXING, REVIEWS, REWORDING, Decision, Review
from memlens.review.storage import now, one_line
from memlens.review.verification import bare_scenario
from memlens.review.worksheet import FIELDS, NOT_RECORDED, TYPED, fill
from memlens.runtime.progress import Progress, silent
from memlens.store.snapshot import Snapshot


def decide(
    snapshot: Snapshot,
    queue_items: Sequence[QueueItem],
    decision: Decision,
    wording: str = "",
    due: date | None = None,
    progress: Progress = silent,
) -> list[Review]:
    """One decision for every entry, saved all together or not at all."""
    wording = one_line(wording)
    _check(queue_items, decision, wording, due)
    decided, shown = [], masked(wording, evaluation.masks_in(snapshot))
    with REVIEWS.changing() as reviews:
        for done, queued in enumerate(queue_items):
            progress("Filling in the worksheets", done / len(queue_items))
            review = _review_of(snapshot, queued, reviews)
            review.decision, review.wording, review.decided_at = decision, wording, now()
            review.reopened = review.run = None
            review.due = due or (None if decision in FIXING else queued.suggested_due)
            if queued.case:
                review.findings = sorted({*review.findings, *queued.case.findings})
            if decision in FIXING:
                # A decision that cannot be tested is refused now, not at the next import.
                bare_scenario(review)
            review.record(f"{DECISIONS[decision]}{f': “{shown}”' if wording else '.'}")
            decided.append(review)
    return decided


def edit(snapshot: Snapshot, queued: QueueItem, fields: Mapping[str, str]) -> Review:
    """Write over fields. An empty one goes back to what the export shows."""
    if unknown := [name for name in fields if name not in TYPED]:
        raise MemlensError(f"“{unknown[0]}” cannot be set. The fields are: {', '.join(TYPED)}.")
    with REVIEWS.changing() as reviews:
        review = _review_of(snapshot, queued, reviews)
        before = dict(review.edits)
        for name, typed in fields.items():
            text = masked(storable(typed).strip(), evaluation.masks_in(snapshot))
            review.edits[name] = text
            if text in ("", review.filled.get(name, NOT_RECORDED)):
                del review.edits[name]
        if changed := [FIELDS[n].lower() for n in fields if before.get(n) != review.edits.get(n)]:
            review.record(f"Edited: {', '.join(changed)}.")
    return review


def mark_verified(snapshot: Snapshot, queued: QueueItem) -> Review:
    return edit(snapshot, queued, {"last_verified": f"{day(now())}, by you"})


def link_run(snapshot: Snapshot, queued: QueueItem, run: str) -> Review:
    name = evaluation.open_run(run).run
    with REVIEWS.changing() as reviews:
        review = _review_of(snapshot, queued, reviews)
        review.run = name
        review.record(f"Linked to run {name}.")
    return review


def note_fix(plan: Plan, wording: str, name: str | None = None) -> None:
    """Bring the claim's review in line with a fix that was written, so that the import finishes it.

    The person may have reworded the correction since deciding, or ruled out some of its copies.
    """
    claim, check = digest(plan.scenario.claim), plan.check
    kept = {digest(memory.text) for memory in check.dismissed}
    kept -= {digest(memory.text) for memory in check.stale}
    with REVIEWS.changing() as reviews:
        for review in reviews:
            is_its = review.id == name or digest(review.claim) == claim
            if not (is_its and same_assistant(review.seen, plan.snapshot)):
                continue
            if review.decision not in FIXING or review.wording != wording:
                review.decision = "correct" if wording else "forget"
                review.wording, review.decided_at, review.due = wording, now(), None
            review.reopened = review.run = None
            review.wordings = sorted({*review.wordings, claim} - kept)
            review.record(f"A fix was written to {listed([edit.path for edit in plan.edits])}.")


def _check(
    queue_items: Sequence[QueueItem], decision: Decision, wording: str, due: date | None
) -> None:
    if decision not in DECISIONS:
        raise MemlensError(f"“{decision}” is no decision. Choose from: {', '.join(DECISIONS)}.")
    if decision in REWORDING and not wording:
        raise MemlensError("Say what memory should hold instead.")
    if wording and decision not in REWORDING:
        raise MemlensError("Only narrowing or correcting a claim takes a new wording.")
    if wording and any(digest(wording) == digest(queued.claim) for queued in queue_items):
        raise MemlensError(
            "The new wording is the same as the claim. Change it, or keep the claim."
        )
    if due and due <= now().date():
        raise MemlensError("Choose a recheck date after today.")


def _review_of(snapshot: Snapshot, queued: QueueItem, reviews: list[Review]) -> Review:
    """The stored review, which another tab may have made since the entry was read, or a new one."""
    case, seen = queued.case, sighting(snapshot)
    name = queued.review.id if queued.review else stable_id("review", queued.id, seen.export)
    review = next((review for review in reviews if review.id == name), None)
    if not case:
        return REVIEWS.pick(reviews, name)
    if not review:
        owner = case.memory.owner
        review = Review(id=name, claim=queued.claim, owner=owner, wordings=[], filled={}, seen=seen)
        review.about = subject_of(snapshot, case.memory)
        review.held = bool(in_force(snapshot, case.wordings, owner))
        reviews.append(review)
    if review.held or not review.filled:
        review.filled = fill(snapshot, case)
    review.wordings = sorted({*review.wordings, *case.wordings, digest(queued.claim)})
    review.exports = sorted({*review.exports, seen.export})
    return review
