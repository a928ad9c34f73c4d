"""Whether a grade that words alone gave can be relied on, which takes a plain reply."""

from collections.abc import Sequence
from typing import NamedTuple

from memlens.language.tongues import has_negation, is_english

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
        if self.is_plain(grade):
            return None
        if not is_english(self.answer) or has_negation(self.answer):
            return _FOREIGN
        return self.unclear

    @property
    def unclear(self) -> str:
        if self.right.level and self.wrong.level:
            return BOTH
        return _UNCLEAR if self.right.level or self.wrong.level else NEITHER

    def is_plain(self, grade: str) -> bool:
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

    def _sides(self, grade: str) -> tuple[Support, Support]:
        return (self.right, self.wrong) if grade == "current" else (self.wrong, self.right)
