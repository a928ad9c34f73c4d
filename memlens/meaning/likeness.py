"""Whether one statement says what another says, in other words."""

from collections.abc import Sequence

from memlens.language.compare import differ_in_values, substituted, swapped
from memlens.language.markers import differ
from memlens.language.rewriting import ended
from memlens.language.statement import Part
from memlens.language.subjects import of_different_things, same_subject
from memlens.meaning.models import Models
from memlens.meaning.reading import Sentence

# The less alike two sentences are, the surer the entailment model must be: (likeness, entails).
LIKE_ENOUGH = ((0.3, 0.6), (0.45, 0.15), (0.5, 0.02))
# "Prefers short answers" and "prefers short meetings" fool the entailment model.
LIKE_BUT_FOR_A_WORD = 0.6
MOST_CONTRADICTION = 0.15
# Terse sentences with different verbs must each entail the other.
TERSE, MUTUAL = 3, 0.5


def restated(models: Models, pairs: Sequence[tuple[Sentence, Sentence]]) -> list[float]:
    """For each pair, 0 if they differ, or else how surely the first says all of the second."""
    texts = {
        n: (one.text, other.text)
        for n, (one, other) in enumerate(pairs)
        if may_be_copies(one.part, other.part)
    }
    likeness = dict(zip(texts, models.likeness(list(texts.values())), strict=True))
    texts = {n: pair for n, pair in texts.items() if likeness[n] >= LIKE_ENOUGH[0][0]}
    # Most pairs fail the first way round, which saves asking the other.
    forward = zip(texts, models.entailment(list(texts.values())), strict=True)
    texts = {
        n: texts[n]
        for n, there in forward
        if there.entails >= LIKE_ENOUGH[-1][1] and there.contradicts < MOST_CONTRADICTION
    }
    found = [0.0] * len(pairs)
    for n, (there, back) in zip(texts, models.both_ways(list(texts.values())), strict=True):
        enough = any(likeness[n] >= like and there.entails >= sure for like, sure in LIKE_ENOUGH)
        if substituted(*(sentence.part for sentence in pairs[n])):
            enough &= likeness[n] >= LIKE_BUT_FOR_A_WORD
        if _differ_in_verb(*(sentence.part for sentence in pairs[n])):
            enough = min(there.entails, back.entails) >= MUTUAL
        if enough and max(there.contradicts, back.contradicts) < MOST_CONTRADICTION:
            found[n] = there.entails
    return found


def _differ_in_verb(first: Part, second: Part) -> bool:
    """True for "lives in Oslo" and "works in Oslo", or "has a dog" and "likes dogs"."""
    if max(len(first.topic), len(second.topic)) > TERSE:
        return False
    ours, theirs = list(first.topic), list(second.topic)
    one_object = bool(ours) and ours[-1:] == theirs[-1:]
    own_verbs = one_object and ours[0] not in theirs and theirs[0] not in ours
    return own_verbs or first.has_attitude != second.has_attitude or first.subject != second.subject


def may_be_copies(first: Part, second: Part) -> bool:
    """False if they differ in what models overlook: a name, a number, a sign or a subject."""
    if not same_subject(first, second) or differ(first.markers, second.markers):
        return False
    if differ_in_values(first, second):
        return False
    if first.names - second.topic.keys() and second.names - first.topic.keys():
        return False
    if bool(ended(first.text)) != bool(ended(second.text)):
        return False
    return not (
        swapped(list(first.topic), list(second.topic)) or of_different_things(first, second)
    )
