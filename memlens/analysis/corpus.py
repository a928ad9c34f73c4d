"""An export's records, indexed for analysis."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from memlens.analysis.copies.outline import Outlines
from memlens.analysis.link_decisions import LinkDecisions
from memlens.judging.entries import HeadedText
from memlens.judging.judge import Judge
from memlens.judging.local_models import Models
from memlens.language.index import WordIndex
from memlens.language.statement import Statement, find_people, read
from memlens.language.words import stem
from memlens.records import Claim, Reach, Records, Write
from memlens.records.conclusions import Decision
from memlens.runtime.steps import StepProgress

Work = TypeVar("Work")

ASSISTANT = stem("assistant")
# Effort is spent in this order.
_BY_EXPOSURE: tuple[Reach, ...] = ("standing", "unknown", "retrievable", "cut", "stored")
MOST_SOURCES_READ, SURE_OF_A_SOURCE = 30, 0.9
_UNREAD_SOURCES = "Sources that may say otherwise, and that the reader did not check"


class Corpus:
    def __init__(
        self,
        records: Records,
        models: Models | None = None,
        decisions: Iterable[Decision] = (),
        progress: StepProgress | None = None,
    ) -> None:
        self.records = records
        self.progress = progress = progress or StepProgress()
        self.claims = {claim.id: claim for claim in records.claims}
        self.messages = {message.id: message for message in records.messages}
        self.people = find_people(
            (claim.text for claim in progress.each(records.claims) if claim.view.about_person),
            progress.each(dict.fromkeys(claim.text for claim in records.claims), 0.3),
            (view.person for view in records.views if view.person),
        )
        self.statements: dict[str, Statement] = {
            claim.id: read(claim.text, self.people, claim.about)
            for claim in progress.each(records.claims, 0.95)
        }
        self.judge = Judge(models, self.people)
        self._outlines = Outlines(records.files)
        self.headed = self._outlines.headed
        self.decisions = LinkDecisions(decisions, self.statements, self.messages)
        self._undone: Counter[str] = Counter()
        self._spent: Counter[str] = Counter()
        self.layout_of = {file.path: file.layout for file in records.files}
        self._with_conversations = set(map(self.layout_of.get, {m.path for m in records.messages}))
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
        self.index = WordIndex(self.words(group[0]) for group in progress.each(self.twins, 1))

    @property
    def limits(self) -> list[str]:
        """What was left unexamined, in sentences for the person."""
        return [f"{left_undone}: {number:,}." for left_undone, number in self._undone.items()]

    def within(
        self,
        most: int,
        work: Iterable[Work],
        left_undone: str,
        claims: Callable[[Work], list[Claim]],
    ) -> list[Work]:
        """As much of some work as a budget allows, what is standing first. The rest is counted."""
        ranked = sorted(work, key=lambda piece: exposure(claims(piece)))
        self.note_limit(len(ranked) - most, left_undone)
        return ranked[:most]

    def affords(self, most: int, left_undone: str) -> bool:
        """Spends one from a budget, or counts one more as left undone."""
        affordable = self._spent[left_undone] < most
        (self._spent if affordable else self._undone)[left_undone] += 1
        return affordable

    def note_limit(self, number: int, left_undone: str) -> None:
        if number > 0:
            self._undone[left_undone] += number

    def words(self, claim: Claim) -> frozenset[str]:
        return self.statements[claim.id].whole.stems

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
        return claim.mark == "event" and self.statements[claim.id].whole.is_event

    def is_in_diary(self, claim: Claim) -> bool:
        """It is a line of a day's notes, which the vendor has not singled out as a claim."""
        return claim.view.stage == "note" and not claim.native_id

    def are_siblings(self, first: Claim, second: Claim) -> bool:
        """They stand under one heading of one file, so whoever wrote one could see the other."""
        titles = self.headed(first).titles if first.path == second.path and first.context else ()
        return bool(titles) and titles == self.headed(second).titles

    def are_rows(self, first: Claim, second: Claim) -> bool:
        """Each row of a table is about a thing of its own."""
        places = (self._outlines.position(claim.path, claim.line) for claim in (first, second))
        return self.are_siblings(first, second) and all(place.in_table for place in places)

    def disagrees(self, claim: Claim, source: HeadedText) -> bool:
        """Whether a would-be source says otherwise."""
        is_read = self.judge.models and self.affords(MOST_SOURCES_READ, _UNREAD_SOURCES)
        judge = self.judge if is_read else Judge(None, self.people)
        return judge.conflicts([(self.headed(claim), source)], SURE_OF_A_SOURCE)[0]

    def is_about_assistant(self, claim: Claim) -> bool:
        return ASSISTANT in self.statements[claim.id].whole.subject

    def similar(self, words: Collection[str], limit: int) -> list[tuple[list[Claim], float]]:
        """Groups of identical claims, each with the share of these words that it holds."""
        hits = self.index.search(words, limit, effort=max(600, limit * 20))
        return [(self.twins[number], share) for number, share in hits]


def exposure(claims: Collection[Claim]) -> int:
    """Lowest for what is in every session. A corrected wording counts, as its copies matter."""
    return min([0 if c.status != "current" else _BY_EXPOSURE.index(c.reach) for c in claims])


def share_owner(first: str | None, second: str | None) -> bool:
    return first is None or second is None or first == second
