"""Pairs whose places show that they speak of one thing, so that less doubt raises a conflict."""

from collections import defaultdict
from datetime import datetime
from functools import cached_property

from memlens.analysis.corpus import Corpus
from memlens.analysis.neighbours import profile_field
from memlens.analysis.readings import PairReading
from memlens.judging.headed_text import HeadedText
from memlens.language.compare import differ_literally
from memlens.language.dates import find_date
from memlens.language.statement import find_people
from memlens.records import Claim

# The least chances of a conflict: between two values of a profile's field, between dated sections
# under their headings and then without, and between a summary and the file that it sums up.
FIELDS, DATED, DATED_BARE, SUMMARY = 0.5, 0.6, 0.97, 0.95


class Rivals:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._cited = {(c.claim, c.target) for c in corpus.records.citations if c.kind == "file"}

    def clash(self, reading: PairReading) -> bool:
        first, second, _, chances = reading
        if chances.conflict >= SUMMARY and (
            self._sums_up(first, second) or self._sums_up(second, first)
        ):
            return True
        if chances.conflict >= FIELDS and self._are_one_field(first, second):
            return True
        return chances.conflict >= DATED and self._clash_by_date(first, second)

    def describe_one_person(self, first: Claim, second: Claim) -> bool:
        """Whether two agents' profiles name one person, and these are facts about them.

        How each agent is to behave may well differ.
        """
        ours, theirs = (self._named.get(claim.view.key) for claim in (first, second))
        if not (ours and theirs and (ours <= theirs or theirs <= ours)):
            return False
        return first.layout == second.layout and not any(
            map(self._corpus.is_instruction, (first, second))
        )

    @cached_property
    def _named(self) -> dict[tuple[str, str, str | None], frozenset[str]]:
        texts = defaultdict(list)
        for claim in self._corpus.records.claims:
            if claim.view.role == "profile" and claim.reach == "standing":
                texts[claim.view.key].append(claim.text)
        return {view: find_people(own, (), ()).person for view, own in texts.items()}

    def _sums_up(self, summary: Claim, entry: Claim) -> bool:
        is_other_file = summary.view.mirrors and summary.path != entry.path
        return is_other_file and (summary.id, entry.path) in self._cited

    def _are_one_field(self, first: Claim, second: Claim) -> bool:
        ours, theirs = (profile_field(self._corpus, claim) for claim in (first, second))
        return bool(ours) and ours == theirs and first.path != second.path

    def _clash_by_date(self, first: Claim, second: Claim) -> bool:
        """Headings that are mostly dates make two sections seem to be about different things."""
        corpus = self._corpus
        days = {section_day(corpus, claim) for claim in (first, second)}
        if None in days or len(days) < 2 or not all(map(corpus.is_in_prompt, (first, second))):
            return False
        ours, theirs = (corpus.statements[claim.id].whole for claim in (first, second))
        if not (ours.names & theirs.names and differ_literally(ours, theirs)):
            return False
        bare = HeadedText(first.text), HeadedText(second.text)
        return corpus.judge.conflicts([bare], DATED_BARE)[0]


def section_day(corpus: Corpus, claim: Claim) -> datetime | None:
    """The day in the nearest dated heading above an entry."""
    titles = corpus.outlines.position(claim.path, claim.line).titles
    return next(filter(None, map(find_date, reversed(titles))), None)
