"""The review queue: each claim that needs a decision, or has one, the most pressing first."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from memlens.errors import MemlensError
from memlens.eval import said_instead
from memlens.records import Claim, Severity
from memlens.review.cases import Case, cases
from memlens.review.following import current_reviews
from memlens.review.imports import digest, same_assistant, sighting
from memlens.review.reviews import Decision, Review, State
from memlens.review.storage import now
from memlens.runtime.progress import Progress, silent
from memlens.store.caching import per_snapshot
from memlens.store.inventory import inventory
from memlens.store.snapshot import Snapshot

LIVE_STATE_DAYS = 30
LIVE_STATE = "live-state"
GROUPS = {
    "stale-copy": "Corrected, but still stored",
    "conflict": "Memories disagree",
    "overreach": "Says more than you did",
    "assistant-only": "Only the assistant's word",
    "unsourced": "No source found",
    "planted": "Instruction from outside",
    "echo": "Saved again and again",
    "duplicate": "Stored more than once",
    "broken-reference": "Source gone or changed",
    "cut": "Cut by a budget",
    "expired": "Past its date",
    "transient": "Passing, but always loaded",
    "junk": "Not a real memory",
    "secret": "Looks like a secret",
    "personal-data": "Card, bank or identity number",
    LIVE_STATE: "Can change at any time",
}
_STATES: tuple[State, ...] = ("reopened", "to fix", "open", "done")


@dataclass(frozen=True, eq=False)
class QueueItem:
    """A queued claim, with its case if this export knows it, and its review if one is saved."""

    id: str
    claim: str
    case: Case | None
    review: Review | None

    @property
    def state(self) -> State:
        return self.review.state if self.review else "open"

    @property
    def severity(self) -> Severity | None:
        return self.case.problems[0].severity if self.case and self.case.problems else None

    @cached_property
    def groups(self) -> list[str]:
        if not self.case:
            return []
        live = [LIVE_STATE] if self.case.memory.recheck else []
        return list(dict.fromkeys([*(problem.rule for problem in self.case.problems), *live]))

    @property
    def suggested_due(self) -> date | None:
        is_live = self.case and self.case.memory.recheck
        return now().date() + timedelta(LIVE_STATE_DAYS) if is_live else None


def suggestion(snapshot: Snapshot, queued: QueueItem) -> tuple[Decision | None, str]:
    """A decision and its wording, only where the export shows what the person wants."""
    if not (queued.case and queued.case.against):
        return None, ""
    if correction := queued.case.correction:
        return "correct", correction.text
    if (wording := said_instead(snapshot, queued.case.copies)) is None:
        return None, ""
    return "correct" if wording else "forget", wording


def group_title(group: str) -> str:
    return GROUPS.get(group) or group.replace("-", " ").capitalize()


def queue(snapshot: Snapshot, progress: Progress = silent) -> list[QueueItem]:
    progress("Gathering the findings", 0.0)
    all_cases, waiting = cases(snapshot), _waiting(snapshot)
    queue_items = []
    for review in current_reviews(snapshot, progress):
        if same_assistant(review.seen, snapshot):
            copies = all_cases.worded(review.wordings, review.owner)
            copies.sort(key=lambda memory: memory.statement != review.claim)
            case = all_cases.of(copies[0]) if copies else None
            queue_items.append(QueueItem(review.id, review.claim, case, review))
    reviewed = {queued.case for queued in queue_items}
    queue_items += [queued for queued in waiting if queued.case not in reviewed]
    ranks = {queued.case: rank for rank, queued in enumerate(waiting)}
    return sorted(
        queue_items, key=lambda e: (_STATES.index(e.state), ranks.get(e.case, len(ranks)))
    )


def prepare_queue(snapshot: Snapshot) -> None:
    """Works out ahead of time what the queue and a decision need. It stores nothing."""
    _ = [queued.groups for queued in _waiting(snapshot)]
    sighting(snapshot)
    cases(snapshot).worded([""], None)


@per_snapshot
def _waiting(snapshot: Snapshot) -> list[QueueItem]:
    all_cases = cases(snapshot)
    live = (m for m in inventory(snapshot).memories if m.recheck and m.may_reach)
    return list(map(_unreviewed, dict.fromkeys([*all_cases.flagged, *map(all_cases.of, live)])))


def item_for(snapshot: Snapshot, queue_items: list[QueueItem], memory: Claim) -> QueueItem:
    """The queue's item for a memory, or a new one, since any memory has a worksheet."""
    case = cases(snapshot).of(memory)
    return next((queued for queued in queue_items if queued.case is case), None) or _unreviewed(
        case
    )


def find_item(snapshot: Snapshot, queue_items: list[QueueItem], name: str) -> QueueItem:
    """The item with this review's id or claim's id, or with words that no other statement has."""
    held = inventory(snapshot)
    for queued in queue_items:
        if name == queued.id or digest(name) == digest(queued.claim):
            return queued
    words = name.casefold().strip()
    exact = (
        [held.by_id[name]] if name in held.by_id else cases(snapshot).worded([digest(name)], None)
    )
    memories = exact or [m for m in held.memories if words in m.statement.casefold() and m.is_held]
    matches = {
        e.id: e for e in (item_for(snapshot, queue_items, memory) for memory in memories[:200])
    }
    matches |= {} if exact else {e.id: e for e in queue_items if words in e.claim.casefold()}
    if not (words and matches):
        raise MemlensError(f"No memory or review matches “{name}”.")
    if len(matches) > 1:
        choices = "".join(f"\n  {e.id}  {e.claim[:80]}" for e in list(matches.values())[:8])
        raise MemlensError(f"Several memories match “{name}”. Give one's id:{choices}")
    return next(iter(matches.values()))


def _unreviewed(case: Case) -> QueueItem:
    return QueueItem(case.memory.id, case.memory.statement, case, None)
