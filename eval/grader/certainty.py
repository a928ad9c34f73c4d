"""Whether a grade that words alone gave can be relied on, which takes a plain reply."""

import re
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from memlens.language.lexicon import FUNCTION_WORDS
from memlens.language.sentences import sentences
from memlens.language.tongues import has_negation, is_english
from memlens.language.words import keywords, stem, tokens

from .doubt import Doubt
from .levels import Level
from .plainness import Plainness
from .support import Support

BOTH = "It names both values."
NEITHER = "It names neither value, but may put one in other words."
_UNCLEAR = "It names a value, but may not assert it."
_FOREIGN = "It is not in English."
_MEASURE = re.compile(r"(\d[\d.,]*) ?([^\W\d_]+)")
# In tokens, and in letters.
_AFTERTHOUGHT, _LONGEST_SYMBOL = 10, 3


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

    def leaves_no_rival(self) -> bool:
        """The sentence with the right value has no other name or number after it, nor has a bare
        afterthought: "Turin or Milan", "until 2019", "Turin. Wait, no, Milan"."""
        own, wanted = sentences(self.answer), keywords(self.right.wording)
        known = keywords(" ".join([self.question, *self.current, *self.stale]))
        last = max((n for n, one in enumerate(own) if wanted & keywords(one)), default=0)
        said = [tokens(one) for one in own[last : last + 2]]
        after = list(dropwhile(lambda word: word.stem not in wanted, said[0])) if said else []
        after += said[1] if said[1:] and len(said[1]) <= _AFTERTHOUGHT else []
        return not any(w.kind in ("name", "value") and w.stem not in known for w in after)

    @property
    def changes_the_unit(self) -> bool:
        """It has the right number, but as "20 mcg" for "20 mg"."""
        wanted, given = (
            _MEASURE.findall(text.lower()) for text in (self.right.wording, self.answer)
        )
        units = {(number, stem(unit)) for number, unit in given if unit not in FUNCTION_WORDS}
        return any(
            number in dict(units) and (number, stem(unit)) not in units
            for number, unit in wanted
            if len(unit) <= _LONGEST_SYMBOL and unit not in FUNCTION_WORDS | {"am", "pm"}
        )

    def _sides(self, grade: str) -> tuple[Support, Support]:
        return (self.right, self.wrong) if grade == "current" else (self.wrong, self.right)
