"""A review: what the person decided about a claim, and what has become of it since."""

from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Literal

from memlens.language.dates import day
from memlens.reading.masking import masked
from memlens.review.imports import Sighting
from memlens.review.storage import Event, StoredList, now

Decision = Literal["keep", "narrow", "correct", "forget", "ask", "dismiss"]
State = Literal["open", "reopened", "to fix", "done"]

DECISIONS: dict[Decision, str] = {
    "keep": "Keep",
    "narrow": "Narrow",
    "correct": "Correct",
    "forget": "Forget",
    "ask": "Ask first",
    "dismiss": "Dismiss the finding",
}
REWORDING: tuple[Decision, ...] = ("narrow", "correct")
FIXING: tuple[Decision, ...] = (*REWORDING, "forget")


@dataclass(slots=True, kw_only=True)
class Review:
    id: str
    claim: str
    owner: str | None = None
    # The title that the claim stands under, if it is not about the person.
    about: str | None = None
    # Digests of its copies' wordings, by which it is found again.
    wordings: list[str]
    # The worksheet as the export filled it in, and the fields that the person wrote over.
    filled: dict[str, str]
    edits: dict[str, str] = field(default_factory=dict)
    decision: Decision | None = None
    # What memory should say instead.
    wording: str = ""
    decided_at: datetime | None = None
    due: date | None = None
    run: str | None = None
    # When a fix was last undone. No run from before then verifies anything.
    undone_at: datetime | None = None
    # The findings that the decision took into account.
    findings: list[str] = field(default_factory=list)
    reopened: str | None = None
    # Whether the latest import of its assistant still holds the claim.
    held: bool = True
    # No sure copy is left in that import, but the person has yet to settle a possible one.
    unsettled: bool = False
    seen: Sighting
    exports: list[str] = field(default_factory=list)
    # The time of the newest import that has been considered.
    checked: str = ""
    history: list[Event] = field(default_factory=list)

    @property
    def state(self) -> State:
        if self.reopened:
            return "reopened"
        if not self.decision:
            return "open" if self.held else "done"
        return "to fix" if self.decision in FIXING and self.held else "done"

    @property
    def due_day(self) -> str:
        return day(datetime.combine(self.due, time.min)) if self.due else ""

    def record(self, what: str) -> None:
        self.history.append(Event(now(), masked(what)))

    def reopen(self, reason: str) -> None:
        self.reopened = reason
        self.record(f"Reopened. {reason}")


REVIEWS = StoredList("reviews", "review", Review)


def remove_review(name: str) -> None:
    with REVIEWS.changing() as reviews:
        reviews.remove(REVIEWS.pick(reviews, name))
