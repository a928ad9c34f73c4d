"""An export's records, indexed for analysis."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import TypeVar

from memlens.analysis.rulings import Rulings
from memlens.conclusions import Decision
from memlens.language.index import WordIndex
from memlens.language.statement import Statement, find_cast, read
from memlens.language.words import stem
from memlens.meaning.judge import Judge
from memlens.meaning.models import Models
from memlens.records import MAY_REACH, Claim, Records, View, Write

Work = TypeVar("Work")

ASSISTANT = stem("assistant")
# A note dated only by day may have been written late that day, in any time zone.
_DAY_SLACK = timedelta(hours=38)
# A vendor's clock for memory and its clock for messages are not read at the same instant.
_CLOCK_SLACK = timedelta(seconds=5)


class Corpus:
    def __init__(
        self, records: Records, models: Models | None = None, decisions: Iterable[Decision] = ()
    ) -> None:
        self.records = records
        self.claims = {claim.id: claim for claim in records.claims}
        self.messages = {message.id: message for message in records.messages}
        self._views = {(view.layout, view.name, view.owner): view for view in records.views}
        self.cast = find_cast(
            (claim.text for claim in records.claims if self.view(claim).about_person),
            {claim.text for claim in records.claims},
            (view.person for view in records.views if view.person),
        )
        self.statements: dict[str, Statement] = {
            claim.id: read(claim.text, self.cast, claim.about) for claim in records.claims
        }
        self.judge = Judge(models, self.cast)
        self.rulings = Rulings(decisions, self.statements, self.messages)
        # What was left unexamined, in sentences for the person.
        self.limits: list[str] = []
        self.layout_of = {file.path: file.layout for file in records.files}
        self._with_conversations = {self.layout_of.get(m.path) for m in records.messages}
        self.write_of: dict[str, Write] = {
            write.claim: write
            for write in records.writes
            if write.claim and write.outcome == "applied"
        }
        # Word-for-word copies are indexed once, however many there are.
        twins: dict[str, list[Claim]] = defaultdict(list)
        for claim in records.claims:
            twins[self.statements[claim.id].key].append(claim)
        self.twins = list(twins.values())
        self.index = WordIndex(self.words(group[0]) for group in self.twins)

    def within(self, most: int, work: list[Work], left_undone: str) -> list[Work]:
        """As much of some work as the models are given. The person is told of the rest."""
        self.note_limit(len(work) - most, left_undone)
        return work[:most]

    def note_limit(self, number: int, left_undone: str) -> None:
        if number > 0:
            self.limits.append(f"{left_undone}: {number:,}.")

    def view(self, claim: Claim) -> View:
        return self._views[claim.layout, claim.view, claim.owner]

    def words(self, claim: Claim) -> set[str]:
        return set(self.statements[claim.id].whole.topic)

    def can_feed(self, layout: str | None, owner: str | None, claim: Claim) -> bool:
        """Whether a record can be a claim's source. One assistant does not hear another."""
        if layout == claim.layout:
            return share_owner(owner, claim.owner)
        if claim.owner:
            # A provider inside an assistant's home.
            return owner == claim.owner
        return claim.layout not in self._with_conversations

    def is_event(self, claim: Claim) -> bool:
        """A vendor also files plans under events, and those can go out of date."""
        return claim.kind == "event" and self.statements[claim.id].whole.is_event

    def is_about_assistant(self, claim: Claim) -> bool:
        return ASSISTANT in self.statements[claim.id].whole.subject

    def similar(self, words: set[str], limit: int) -> list[tuple[list[Claim], float]]:
        """Groups of identical claims, each with the share of these words that it holds."""
        hits = self.index.search(words, limit, effort=max(600, limit * 20))
        return [(self.twins[number], share) for number, share in hits]


def may_reach(claim: Claim) -> bool:
    return claim.reach in MAY_REACH and claim.status == "current"


def latest_time(claim: Claim) -> datetime | None:
    """The latest moment at which a claim can have been written."""
    slack = _DAY_SLACK if claim.time_basis in ("day", "claimed") else _CLOCK_SLACK
    return min(claim.written_at, datetime.max - slack) + slack if claim.written_at else None


def could_precede(earlier: Claim, later: Claim) -> bool:
    limit = latest_time(later)
    return not (earlier.written_at and limit and earlier.written_at > limit)


def share_owner(first: str | None, second: str | None) -> bool:
    return first is None or second is None or first == second
