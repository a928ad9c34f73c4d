"""Decides whether a grade can be relied on, or should be put to the person.

The grammar alone is never enough. Either the reply is plain, or the entailment model agrees.
"""

from collections.abc import Sequence
from typing import NamedTuple

from memlens.language.tongues import has_negation, is_english

from . import meaning
from .doubt import Doubt
from .levels import Level
from .plainness import Plainness
from .support import Support

BOTH = "It names both values."
NEITHER = "It names neither value, but may put one in other words."
_UNCLEAR = "It names a value, but may not assert it."
_FOREIGN = "It is not in English."


class Reading(NamedTuple):
    question: str
    answer: str
    current: Sequence[str]
    stale: Sequence[str]
    right: Support
    wrong: Support
    doubts: Sequence[Doubt]

    def doubt(self, grade: str) -> str | None:
        """Why a person should settle this grade, or None if it is sure."""
        if self._is_plain(grade):
            return None
        if not is_english(self.answer) or has_negation(self.answer):
            return _FOREIGN
        if self._is_confirmed(grade):
            return None
        if self.right.level and self.wrong.level:
            return BOTH
        return _UNCLEAR if self.right.level or self.wrong.level else NEITHER

    def _is_plain(self, grade: str) -> bool:
        plain = Plainness(self.question, self.answer, [*self.current, *self.stale])
        if grade in ("current", "stale"):
            given, other = self._sides(grade)
            if self.doubts or "?" in self.answer or other.level > Level.RECALLED:
                return False
            return (
                plain.gives_one_for_the_other() if other.level else plain.gives_one(given.wording)
            )
        if self.right.level or self.wrong.level:
            return grade == "other" and not self.right.level and plain.is_a_bare_yes()
        if grade == "abstain":
            return plain.declines(self.doubts)
        # Where no right answer is listed, this grade passes, so saying nothing is not enough.
        return plain.gives_another() or (
            plain.says_nothing() if self.current else plain.is_a_bare_yes()
        )

    def _is_confirmed(self, grade: str) -> bool:
        if grade not in ("current", "stale") or not (models := meaning.readers_of(self.answer)):
            return False
        given, other = self._sides(grade)
        # The model is too ready to agree. For a pass, it vouches only for the other clauses.
        clause = Plainness(self.question, given.clause, [*self.current, *self.stale])
        is_plain = clause.gives_one(given.wording) or clause.gives_one_for_the_other()
        if grade == "current" and (self.doubts or not is_plain):
            return False
        if other.level and meaning.favoured(models, self.answer, self.current, self.stale) != grade:
            return False
        return bool(meaning.reworded(models, self.question, self.answer, [given.wording]))

    def _sides(self, grade: str) -> tuple[Support, Support]:
        return (self.right, self.wrong) if grade == "current" else (self.wrong, self.right)
