"""Follows each review into later imports, and reopens it when its decision may no longer hold."""

from datetime import UTC, datetime
from pathlib import Path

from memlens import eval as evaluation
from memlens.fixing.source import SourceFolder
from memlens.language.sentences import shorten
from memlens.reading.masking import masked
from memlens.records import Claim
from memlens.reports.history.matching import holders
from memlens.reports.trail import replacements
from memlens.review.cases import Case, cases
from memlens.review.imports import Imports, digest, sighting
from memlens.review.reviews import FIXING, REVIEWS, Review
from memlens.review.storage import now
from memlens.review.verification import bare_scenario
from memlens.review.worksheet import places
from memlens.runtime.progress import Progress, silent
from memlens.store.fix_journal import Journal
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot


def current_reviews(at_hand: Snapshot | None = None, progress: Progress = silent) -> list[Review]:
    """Every review, brought up to date with today's date, every import and every undo."""
    imports = Imports(at_hand)
    with REVIEWS.changing() as reviews:
        for done, review in enumerate(reviews):
            progress("Following your reviews into new imports", done / len(reviews))
            for snapshot in imports.after(review.seen, review.checked):
                _follow_undos(review, datetime.fromisoformat(snapshot.manifest.imported_at))
                _follow(review, snapshot)
            if review.unsettled and at_hand and sighting(at_hand) == review.seen:
                _follow(review, at_hand)
            _follow_undos(review, datetime.now(UTC))
            review.checked = max(review.checked, imports.newest)
            if review.due and review.due <= now().date() and not review.reopened:
                review.reopen(f"Its recheck was due on {review.due_day}.")
    return reviews


def in_force(snapshot: Snapshot, wordings: list[str], owner: str | None) -> list[Claim]:
    """The copies in these wordings that memory holds as true."""
    copies = cases(snapshot).worded(wordings, owner)
    return [memory for memory in copies if memory.status == "current" or memory.may_reach]


def what_became_of(snapshot: Snapshot, text: str, wordings: list[str], owner: str | None) -> str:
    """What became of a claim that is no longer in force, worded to follow the word "it"."""
    old = cases(snapshot).worded(wordings, owner)
    new = [new for m in old for was, new in replacements(snapshot, m.id) if was is m]
    if not new:
        current = (m for m in inventory(snapshot).memories if m.status == "current")
        later = holders([(text, owner)], current)[text, owner]
        new = later.against or later.same
    return f"now reads “{shorten(new[0].statement, 160)}”" if new else "is no longer stored."


def new_doubt(case: Case, known: list[str]) -> str | None:
    """What contradicts a claim, beyond the findings that are known."""
    new = (p for name, p in case.findings.items() if name not in known and p in case.against)
    return next((p.detail if p.rule == "stale-copy" else p.headline for p in new), None)


def _follow_undos(review: Review, until: datetime) -> None:
    """Marks the claim as to fix again, if an undo has put it back since the last import."""
    if review.decision not in FIXING:
        return
    known = [time.replace(tzinfo=UTC) for time in (review.decided_at, review.undone_at) if time]
    since = max([datetime.fromisoformat(review.seen.imported_at), *known])
    for path in review.seen.paths:
        for undo in Journal(SourceFolder.at(Path(path)).path).undos():
            if since < undo.time <= until and not set(undo.wordings).isdisjoint(review.wordings):
                review.held, review.run = True, None
                review.undone_at = undo.time.replace(tzinfo=None)
                review.record("The fix was undone.")


def _follow(review: Review, snapshot: Snapshot) -> None:
    copies = in_force(snapshot, review.wordings, review.owner)
    if review.decision in FIXING:
        check = _memory_check(review, snapshot)
        # What never loads is history, but a copy that a budget cuts can come back.
        cut = [m for m in copies if m.reach == "cut" and m not in check.dismissed]
        copies = [*check.stale, *cut]
        review.unsettled = review.held and not copies and bool(check.possible or check.unread)
        reason = _why_reopen_fixed(review, snapshot, copies, [*check.dismissed, *check.possible])
    else:
        reason = _why_reopen_kept(review, snapshot, copies)
    if reason and review.decision and not review.reopened:
        review.reopen(f"In the import “{snapshot.name}”, {reason}")
    elif review.held and not (copies or review.unsettled):
        review.record(f"The import “{snapshot.name}” no longer holds it.")
    review.held, review.seen = bool(copies) or review.unsettled, sighting(snapshot)
    review.filled["stored_in"] = places(snapshot, copies)
    review.wordings = sorted({*review.wordings, *(digest(copy.text) for copy in copies)})
    review.exports = sorted({*review.exports, snapshot.name})


def _memory_check(review: Review, snapshot: Snapshot) -> evaluation.MemoryCheck:
    owner = review.owner if review.owner in inventory(snapshot).owners else None
    scenario = bare_scenario(review).model_copy(update={"owner": owner})
    return evaluation.check_memory(evaluation.as_exported(scenario), snapshot)


def _why_reopen_fixed(
    review: Review, snapshot: Snapshot, copies: list[Claim], others: list[Claim]
) -> str | None:
    """Why a fix no longer holds, if so. `others` are the entries ruled out or still undecided."""
    if copies and not review.held:
        return f"it has returned, in {copies[0].place}."
    if copies or not review.wording:
        return None
    wording = masked(review.wording, evaluation.masks_in(snapshot))
    wordings = [digest(wording)]
    corrections = in_force(snapshot, wordings, review.owner)
    if not corrections and cases(snapshot).worded(wordings, review.owner):
        return f"your wording {what_became_of(snapshot, wording, wordings, review.owner)}"
    for case in map(cases(snapshot).of, corrections):
        harmless = {*others, *case.copies}
        settled = [name for name, p in case.findings.items() if harmless.issuperset(p.memories)]
        if doubt := new_doubt(case, [*review.findings, *(settled if others else ())]):
            review.findings += case.findings
            return f"your wording is contradicted. {doubt}"
    return None


def _why_reopen_kept(review: Review, snapshot: Snapshot, copies: list[Claim]) -> str | None:
    if not copies:
        fate = what_became_of(snapshot, review.claim, review.wordings, review.owner)
        return f"it {fate}" if review.held else None
    if not review.held:
        return f"it has returned, in {copies[0].place}."
    case = cases(snapshot).of(copies[0])
    if doubt := new_doubt(case, review.findings):
        return f"it is contradicted. {doubt}"
    new = [p for name, p in case.findings.items() if name not in review.findings]
    # Dismissing one finding says nothing about the next.
    pressing = [p for p in new if review.decision == "dismiss" or p.severity == "high"]
    return f"there is a new finding: {pressing[0].headline}" if pressing else None
