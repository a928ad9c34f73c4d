"""Finds copies of a corrected claim that share too few words with it for the words to tell."""

from collections.abc import Sequence

from memlens.language.change import Change
from memlens.language.statement import Part, Statement, alone
from memlens.language.tongues import is_english
from memlens.meaning.judge import Judge
from memlens.meaning.likeness import MOST_CONTRADICTION, may_be_copies
from memlens.meaning.models import Models
from memlens.meaning.reading import assertions, spoken

# A stale copy fails a scenario, so the model must be surer than for a mere likeness.
SURE = 0.7
# A copy that says less, or says it loosely, counts if the correction plainly contradicts it.
LOOSELY, CONTRADICTED = 0.4, 0.85
# The least likeness; a name or a number that it keeps makes up for some.
ALIKE, ALIKE_WITH_ITS_VALUE = 0.55, 0.4


def reworded_copies(judge: Judge, change: Change, others: Sequence[Statement]) -> list[list[Part]]:
    """For each statement, its parts that assert the old claim in other words."""
    return [
        [
            sentence.part
            for sentence in assertions(statement, judge.cast)
            if any(_repeats(judge, change, sentence.part, old) for old in change.retracted)
        ]
        if judge.models and not change.holds_new(statement)
        else []
        for statement in others
    ]


def _repeats(judge: Judge, change: Change, part: Part, old: Part) -> bool:
    if not (judge.models and change.may_repeat(part, old) and may_be_copies(part, old)):
        return False
    if not (is_english(part.text) and is_english(old.text)):
        return judge.restatements([(alone(part), alone(old))])[0] >= SURE
    pair = spoken(part, judge.cast).text, spoken(old, judge.cast).text
    files_it = ":" in part.words and next(reversed(part.topic), "") in old.topic
    keeps_a_value = files_it or (old.names | old.values) & part.topic.keys()
    if judge.models.likeness([pair])[0] < (ALIKE_WITH_ITS_VALUE if keeps_a_value else ALIKE):
        return False
    [(there, back)] = judge.models.both_ways([pair])
    if max(there.contradicts, back.contradicts) >= MOST_CONTRADICTION:
        return False
    if change.new is None:
        return there.entails >= SURE
    new = spoken(change.new.whole, judge.cast).text
    # A liking for a place, or a visit, does not say where someone lives.
    same_kind = old.has_attitude or not part.has_attitude
    is_sure = there.entails >= SURE and (same_kind or back.entails >= LOOSELY)
    is_loose = same_kind and max(there.entails, back.entails) >= LOOSELY
    return is_sure or (is_loose and _is_contradicted(judge.models, pair[0], new))


def _is_contradicted(models: Models, copy: str, correction: str) -> bool:
    return any(one.contradicts >= CONTRADICTED for one in models.both_ways([(copy, correction)])[0])
