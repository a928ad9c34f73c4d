"""Judges pairs of statements: by their words first, then by the models if there are any."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from memlens.language.compare import Relation, asserts, conflicts, relation
from memlens.language.statement import NOBODY, Cast, Part, Statement
from memlens.language.tongues import is_english
from memlens.meaning.foreign import relate_foreign
from memlens.meaning.likeness import restated
from memlens.meaning.models import MULTILINGUAL, Models
from memlens.meaning.opposites import opposed, reasons_to_clash
from memlens.meaning.reading import Sentence, assertions, spoken

Pair = tuple[Statement, Statement]
Result = TypeVar("Result")

# In characters. The models read no further.
LONGEST = 600
# Enough to fill the models' batches, for a caller that reports its progress.
PAIRS_AT_ONCE = 100


class Judge:
    def __init__(self, models: Models | None, cast: Cast = NOBODY) -> None:
        self.models = models
        self.cast = cast

    def relations(self, pairs: Sequence[Pair]) -> list[Relation]:
        found = [relation(*pair) for pair in pairs]
        for n in self._opposed({n: pair for n, pair in enumerate(pairs) if found[n] != "conflict"}):
            found[n] = "conflict"
        open_ = [n for n, one in enumerate(found) if one == "unrelated"]
        turns = [turn for n in open_ for turn in (pairs[n], (pairs[n][1], pairs[n][0]))]
        sure = self.restatements(turns)
        for n, there, back in zip(open_, sure[::2], sure[1::2], strict=True):
            found[n] = "same" if there or back else found[n]
        return found

    def conflicts(self, pairs: Sequence[Pair]) -> list[bool]:
        found = [conflicts(*pair) for pair in pairs]
        opposed_ = self._opposed({n: pair for n, pair in enumerate(pairs) if not found[n]})
        return [by_words or n in opposed_ for n, by_words in enumerate(found)]

    def may_clash(self, one: Statement, other: Statement) -> bool:
        """False if the models need not be asked."""
        sentences = self._each_with_each(one, other)
        return not _english((one, other)) or any(any(reasons_to_clash(*pair)) for pair in sentences)

    def restatements(self, pairs: Sequence[Pair]) -> list[float]:
        """0 if the two differ, or else how surely the first says all that the second says."""
        found = [float(asserts(one, other.whole)) for one, other in pairs]
        open_ = {n: pair for n, pair in enumerate(pairs) if not found[n]}
        for n, sure in self._in_english(open_, restated, self._each_with_whole):
            found[n] = max(found[n], sure)
        for n, verdict in self._in_other_languages(open_):
            found[n] = float(verdict == "same")
        return found

    def _opposed(self, pairs: dict[int, Pair]) -> set[int]:
        """The pairs in which the models see a conflict."""
        open_ = {n: (one, other) for n, (one, other) in pairs.items() if one.key != other.key}
        english = self._in_english(open_, opposed, self._each_with_each)
        foreign = self._in_other_languages(open_)
        return {n for n, why in english if why} | {n for n, one in foreign if one == "conflict"}

    def _in_english(
        self,
        pairs: dict[int, Pair],
        ask: Callable[[Models, list[tuple[Sentence, Sentence]]], list[Result]],
        split: Callable[[Statement, Statement], list[tuple[Sentence, Sentence]]],
    ) -> list[tuple[int, Result]]:
        if not self.models:
            return []
        asked = [(n, one) for n, pair in pairs.items() if _english(pair) for one in split(*pair)]
        results = ask(self.models, [sentences for _, sentences in asked])
        return [(n, result) for (n, _), result in zip(asked, results, strict=True)]

    def _in_other_languages(self, pairs: dict[int, Pair]) -> list[tuple[int, Relation]]:
        if not self.models:
            return []
        asked = {
            n: (one.whole, other.whole)
            for n, (one, other) in pairs.items()
            if not _english((one, other)) and len(one.whole.text + other.whole.text) <= LONGEST
            if len(one.parts) == len(other.parts) == 1
        }
        if not (asked and self.models.can_have(MULTILINGUAL)):
            return []
        return list(zip(asked, relate_foreign(self.models, list(asked.values())), strict=True))

    def _each_with_each(self, one: Statement, other: Statement) -> list[tuple[Sentence, Sentence]]:
        return [
            (ours, theirs)
            for ours in assertions(one, self.cast)
            if not _repeats(other, ours.part)
            for theirs in assertions(other, self.cast)
            if not _repeats(one, theirs.part)
        ]

    def _each_with_whole(self, one: Statement, other: Statement) -> list[tuple[Sentence, Sentence]]:
        if len(other.whole.text) > LONGEST or not assertions(other, self.cast):
            return []
        own = assertions(one, self.cast)
        if own and one.parts[1:] and len(one.whole.text) <= LONGEST:
            own.append(spoken(one.whole, self.cast))
        return [(sentence, spoken(other.whole, self.cast)) for sentence in own]


def _repeats(statement: Statement, part: Part) -> bool:
    """Words alone allow a copy to lack one word, and that may be the one that differs."""
    return part.topic.keys() <= statement.whole.topic.keys() and asserts(statement, part)


def _english(pair: Pair) -> bool:
    return all(is_english(statement.whole.text) for statement in pair)
