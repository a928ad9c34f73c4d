"""Finds copies of a corrected claim that share too few words with it for the words to tell."""

from collections.abc import Iterator, Sequence

from memlens.language.change import Change
from memlens.language.statement import Cast, Part, Statement, alone
from memlens.language.tongues import is_english
from memlens.meaning.judge import Judge
from memlens.meaning.likeness import MOST_CONTRADICTION, may_be_copies
from memlens.meaning.models import Models
from memlens.meaning.reading import assertions, spoken

# A stale copy fails a scenario, so the model must be surer than for a mere likeness.
SURE = 0.7
LOOSELY = 0.4
# The least likeness; a name or a number that it keeps makes up for some.
ALIKE, ALIKE_WITH_ITS_VALUE = 0.55, 0.4


def reworded_copies(judge: Judge, change: Change, others: Sequence[Statement]) -> list[list[Part]]:
    """For each statement, its parts that assert the old claim in other words."""
    if not judge.models:
        return [[] for _ in others]
    asked = [
        (number, (sentence.part, old))
        for number, statement in enumerate(others)
        if not change.holds_new(statement)
        for sentence in assertions(statement, judge.cast)
        for old in change.retracted
        if change.may_repeat(sentence.part, old) and may_be_copies(sentence.part, old)
    ]
    english = [pair for _, pair in asked if all(is_english(part.text) for part in pair)]
    foreign = [pair for _, pair in asked if not all(is_english(part.text) for part in pair)]
    sure = judge.restatements([(alone(part), alone(old)) for part, old in foreign])
    repeats = {pair for pair, own in zip(foreign, sure, strict=True) if own >= SURE}
    repeats.update(_repeating(judge.models, judge.cast, change, english))
    found: list[list[Part]] = [[] for _ in others]
    for number, (part, old) in asked:
        if (part, old) in repeats and part not in found[number]:
            found[number].append(part)
    return found


def _repeating(
    models: Models, cast: Cast, change: Change, pairs: list[tuple[Part, Part]]
) -> Iterator[tuple[Part, Part]]:
    texts = {pair: (spoken(pair[0], cast).text, spoken(pair[1], cast).text) for pair in pairs}
    likeness = zip(texts, models.likeness(list(texts.values())), strict=True)
    alike = [pair for pair, own in likeness if own >= _least_likeness(*pair)]
    judged = models.both_ways([texts[pair] for pair in alike])
    for (part, old), (there, back) in zip(alike, judged, strict=True):
        if max(there.contradicts, back.contradicts) >= MOST_CONTRADICTION:
            continue
        # A liking for a place, or a visit, does not say where someone lives.
        same_kind = old.has_attitude or not part.has_attitude
        if there.entails >= SURE and (not change.new or same_kind or back.entails >= LOOSELY):
            yield part, old


def _least_likeness(part: Part, old: Part) -> float:
    files_it = ":" in part.words and next(reversed(part.topic), "") in old.topic
    keeps_a_value = files_it or (old.names | old.values) & part.stems
    return ALIKE_WITH_ITS_VALUE if keeps_a_value else ALIKE
