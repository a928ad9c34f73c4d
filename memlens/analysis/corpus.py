"""An export's records, indexed for analysis."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from memlens.analysis.copies.outline import Outlines
from memlens.analysis.link_decisions import LinkDecisions
from memlens.judging.headed_text import HeadedText
from memlens.judging.judge import Judge
from memlens.judging.local_models import Models
from memlens.judging.questions import Sort
from memlens.language.english import is_english
from memlens.language.index import WordIndex
from memlens.language.statement import Statement, find_people, read
from memlens.language.words import stem
from memlens.records import Claim, Reach, Records, Write
from memlens.records.conclusions import Decision
from memlens.runtime.steps import StepProgress

ASSISTANT = stem("assistant")
# Effort is spent in this order.
_BY_EXPOSURE: tuple[Reach, ...] = ("standing", "unknown", "retrievable", "cut", "stored")
SURE_OF_A_SOURCE = 0.9
_ORDERS = ("always ", "never ", "do not ", "don't ", "avoid ")


class Budget(NamedTuple):
    """How much of some costly work one analysis does."""

    most: int
    # How the rest is described to the person.
    left_undone: str


_SOURCES_READ = Budget(30, "Sources that may say otherwise, and that the reader did not check")
_SORTED = Budget(3_000, "Memories that were not checked for junk and passing notes")
_SORTED_ABROAD = Budget(400, _SORTED.left_undone)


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
        self.outlines = Outlines(records.files)
        self.headed = self.outlines.headed
        self.decisions = LinkDecisions(decisions, self.statements, self.messages)
        self._undone: Counter[str] = Counter()
        self._spent: Counter[Budget] = Counter()
        self.layout_of = {file.path: file.layout for file in records.files}
        self._sent_as_written = {file.path for file in records.files if file.view}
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

    def most_exposed(self, claims: Iterable[Claim], budget: Budget) -> list[Claim]:
        """As many claims as a budget allows, the standing ones first. The rest are counted."""
        ranked = sorted(claims, key=lambda claim: exposure([claim]))
        self.note_limit(len(ranked) - budget.most, budget.left_undone)
        return ranked[: budget.most]

    def affords(self, budget: Budget) -> bool:
        """Spends one from a budget, or counts one more as left undone."""
        if self._spent[budget] >= budget.most:
            self.note_limit(1, budget.left_undone)
            return False
        self._spent[budget] += 1
        return True

    def models_within(self, budget: Budget) -> Models | None:
        """The models, if there are any and the budget affords one more use of them."""
        return self.judge.models if self.judge.models and self.affords(budget) else None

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
        """Whether a claim is filed as an event and tells of the past. A plan can go out of date."""
        return claim.mark == "event" and self.statements[claim.id].whole.is_event

    def is_in_diary(self, claim: Claim) -> bool:
        """Whether it is a line of a day's notes that the vendor has not singled out as a claim."""
        return claim.view.stage == "note" and not claim.native_id

    def is_in_prompt(self, claim: Claim) -> bool:
        """Whether it is meant to load in every session, and is more than a skill's blurb."""
        is_blurb = claim.view.authored and claim.line and claim.path not in self._sent_as_written
        return claim.reach in ("standing", "cut") and claim.status == "current" and not is_blurb

    def is_instruction(self, claim: Claim) -> bool:
        """Whether it tells the assistant what to do. On words, it must open like an order."""
        if self.judge.models and is_english(claim.text):
            return self.judge.sorts([self.as_sorted(claim)])[0].rule >= 0.5
        return claim.text.lower().startswith(_ORDERS)

    @cached_property
    def sorts(self) -> dict[str, Sort]:
        """By id, what the models take each record, and each entry that may always load, for."""
        if not self.judge.models:
            return {}
        entries = self.most_exposed(filter(self._is_sorted, self.records.claims), _SORTED)
        read = [c for c in entries if is_english(c.text) or self.affords(_SORTED_ABROAD)]
        sorts = self.judge.sorts([self.as_sorted(claim) for claim in read])
        return {claim.id: sort for claim, sort in zip(read, sorts, strict=True)}

    def as_sorted(self, claim: Claim) -> HeadedText:
        """An entry with the vendor's own key stands alone, under whatever the vendor filed it."""
        return HeadedText(claim.text) if claim.native_id else self.headed(claim)

    def _is_sorted(self, claim: Claim) -> bool:
        is_own = not claim.line or (claim.reach == "unknown" and claim.view.stage != "note")
        is_record = is_own and claim.is_in_force and not claim.view.authored
        return not claim.mark and (is_record or self.is_in_prompt(claim))

    @cached_property
    def last_day(self) -> datetime | None:
        """The export's own last date. Judging by it, a result does not depend on today's."""
        times = [m.time for m in self.records.messages] + [
            c.written_at for c in self.records.claims
        ]
        return max(filter(None, times), default=None)

    def are_siblings(self, first: Claim, second: Claim) -> bool:
        """Whether both stand under one heading of one file, so that one's writer saw the other."""
        titles = self.headed(first).titles if first.path == second.path and first.context else ()
        return bool(titles) and titles == self.headed(second).titles

    def are_rows(self, first: Claim, second: Claim) -> bool:
        """Whether both are rows of one table, and so each about a thing of its own."""
        places = (self.outlines.position(claim.path, claim.line) for claim in (first, second))
        return self.are_siblings(first, second) and all(place.in_table for place in places)

    def in_conflict(
        self,
        pairs: Sequence[tuple[Claim | HeadedText, Claim | HeadedText]],
        least: float,
        budget: Budget,
        then_words: bool = False,
    ) -> list[bool]:
        """Whether each pair conflicts: by the reader within a budget, or with no reader by words.

        Pairs beyond the budget are taken not to conflict, unless `then_words`.
        """
        read = sum(self.models_within(budget) is not None for _ in pairs)
        judged = pairs if then_words or not self.judge.models else pairs[:read]
        texts = [(self._as_headed(first), self._as_headed(second)) for first, second in judged]
        return [
            *self.judge.conflicts(texts[:read], least),
            *Judge(None, self.people).conflicts(texts[read:]),
            *[False] * (len(pairs) - len(judged)),
        ]

    def disagrees(self, claim: Claim, source: Claim | HeadedText) -> bool:
        """Whether a would-be source says otherwise."""
        pair = claim, source
        return self.in_conflict([pair], SURE_OF_A_SOURCE, _SOURCES_READ, then_words=True)[0]

    def _as_headed(self, side: Claim | HeadedText) -> HeadedText:
        return self.headed(side) if isinstance(side, Claim) else side

    def is_about_assistant(self, claim: Claim) -> bool:
        return ASSISTANT in self.statements[claim.id].whole.subject

    def similar(self, words: Collection[str], limit: int) -> list[tuple[list[Claim], float]]:
        """Groups of identical claims, each with the share of these words that it holds."""
        hits = self.index.search(words, limit, effort=max(600, limit * 20))
        return [(self.twins[number], share) for number, share in hits]


def exposure(claims: Collection[Claim]) -> int:
    """A rank that is lowest for standing claims, and for corrected ones, whose copies matter."""
    return min([0 if c.status != "current" else _BY_EXPOSURE.index(c.reach) for c in claims])


def share_owner(first: str | None, second: str | None) -> bool:
    return first is None or second is None or first == second
