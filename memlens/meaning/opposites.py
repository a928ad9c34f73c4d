"""Whether two sentences cannot both be true.

An entailment model calls "likes tea" and "likes coffee" a contradiction. So its word counts only
where the two sentences show a reason to clash, and each reason says how sure the model must be.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from memlens.language import lexicon
from memlens.language.attributes import share_an_attribute
from memlens.language.compare import identifies
from memlens.language.rewriting import affirmed, described, ended, passed_over, with_values_of
from memlens.language.subjects import of_different_things, one_names_a_country, same_subject
from memlens.language.words import keywords, stem
from memlens.meaning.models import Models
from memlens.meaning.reading import Sentence

_RIVALS = [[frozenset(map(stem, side.split("/"))) for side in row] for row in lexicon.RIVALS]
_CHOICE = frozenset({"prefer", "prefers", "preference", "preferred", "only", "solely", "now"})
_UNITS = frozenset(map(stem, lexicon.UNITS))


class Reason(NamedTuple):
    name: str
    # The least likeness of the two, and the least chance of contradiction, each way round.
    likeness: float
    one_way: float
    both_ways: float
    # If the clash is their only difference, the first of these entails the second.
    mended: tuple[str, str] | None = None
    entailed: float = 0.5


def opposed(models: Models, pairs: Sequence[tuple[Sentence, Sentence]]) -> list[str | None]:
    """For each pair, why they conflict, or None."""
    reasons = [list(reasons_to_clash(*pair)) for pair in pairs]
    open_ = {n: (pairs[n][0].text, pairs[n][1].text) for n, own in enumerate(reasons) if own}
    for n, likeness in zip(open_, models.likeness(list(open_.values())), strict=True):
        reasons[n] = [reason for reason in reasons[n] if likeness >= reason.likeness]
    open_ = {n: texts for n, texts in open_.items() if reasons[n]}
    # Many pairs fail the first way round, which saves asking the other.
    for n, there in zip(open_, models.entailment(list(open_.values())), strict=True):
        reasons[n] = [reason for reason in reasons[n] if there.contradicts >= reason.both_ways]
    open_ = {n: texts for n, texts in open_.items() if reasons[n]}
    for n, (there, back) in zip(open_, models.both_ways(list(open_.values())), strict=True):
        least, most = sorted((there.contradicts, back.contradicts))
        reasons[n] = [r for r in reasons[n] if most >= r.one_way and least >= r.both_ways]
    mended = [reason.mended for own in reasons for reason in own if reason.mended]
    entails = dict(zip(mended, (one.entails for one in models.entailment(mended)), strict=True))
    return [
        next((r.name for r in own if not r.mended or entails[r.mended] >= r.entailed), None)
        for own in reasons
    ]


def reasons_to_clash(first: Sentence, second: Sentence) -> Iterator[Reason]:
    if not same_subject(first.part, second.part) or of_different_things(first.part, second.part):
        return
    if share_an_attribute(first.text, second.text) and not one_names_a_country(
        first.part, second.part
    ):
        yield Reason("attribute", 0.0, 0.8, 0.1)
    for one, other in ((first, second), (second, first)):
        yield from _denials(one, other)
        yield from _changes(one, other)
    # Two events can both have happened.
    if not (first.part.is_event and second.part.is_event):
        yield from _rival_values(first, second)
        yield from _rival_words(first, second)


def _denials(denial: Sentence, other: Sentence) -> Iterator[Reason]:
    each_adds = _own_words(denial, other) and _own_words(other, denial)
    # "Don't ask" is too vague to deny a longer rule about asking.
    too_vague = len(denial.part.topic) < 2 and len(other.part.topic) > 4
    for assertion in [] if too_vague else affirmed(denial.text):
        yield Reason("denial", 0.25, 0.8, 0.05, (other.text, assertion), 0.5 if each_adds else 0.1)
    for rejected in passed_over(denial.text):
        yield Reason("passed over", 0.4, 0.3, 0.0, (other.text, f"I like {rejected}."), 0.3)
    denied = [word for word, mode in denial.part.topic.items() if mode == "denied"]
    asserted = [word for word, mode in other.part.topic.items() if mode == "affirmed"]
    both_attitudes = denial.part.has_attitude and other.part.has_attitude
    if both_attitudes and not set(pairwise(denied)).isdisjoint(pairwise(asserted)):
        yield Reason("denied phrase", 0.55, 0.85, 0.0)
    aimed_at = {term.stem for term in denial.part.terms if term.focus}
    wholly = (len(denied) > 1 or len(asserted) <= 2) and denied and set(denied) <= set(asserted)
    if wholly or (both_attitudes and not aimed_at.isdisjoint(asserted)):
        yield Reason("denied word", 0.4, 0.9, 0.6)


def _changes(change: Sentence, other: Sentence) -> Iterator[Reason]:
    """ "Replaced npm with Yarn" ends "Uses npm"."""
    held = {word for word, mode in other.part.topic.items() if mode == "affirmed"}
    if not other.part.is_event and not ended(other.text):
        for left in map(keywords, ended(change.text)):
            if left and len(left & held) * 2 >= len(left):
                yield Reason("ended", 0.45, 0.3 if left <= held else 0.9, 0.0)


def _rival_values(first: Sentence, second: Sentence) -> Iterator[Reason]:
    for one, other in ((first, second), (second, first)):
        rivals = one.part.values - other.part.values
        two_occasions = not (rivals.isdisjoint(lexicon.WEEKDAYS) or rivals <= lexicon.WEEKDAYS)
        if not rivals or two_occasions or identifies(one.part, rivals):
            return
    if first.part.values & second.part.values & lexicon.WEEKDAYS or not (
        _own_words(first, second) and _own_words(second, first)
    ):
        yield Reason("value", 0.65, 0.6, 0.3)
    for one, other in ((first, second), (second, first)):
        if mended := with_values_of(one.text, one.part, other.part):
            yield Reason("value", 0.5, 0.7, 0.3, (mended, other.text), 0.7)


def _rival_words(first: Sentence, second: Sentence) -> Iterator[Reason]:
    ours, theirs = _own_words(first, second), _own_words(second, first)
    for sides in _RIVALS:
        held = [{n for n, side in enumerate(sides) if side & words} for words in (ours, theirs)]
        if all(held) and held[0].isdisjoint(held[1]):
            rest = [words.difference(*sides) for words in (ours, theirs)]
            if (
                not any(rest)
                and first.part.topic.keys() - ours == second.part.topic.keys() - theirs
            ):
                yield Reason("opposites", 0.0, 0.0, 0.0)
            elif not all(rest):
                yield Reason("opposites", 0.35, 0.6, 0.2)
            elif all(one.text.startswith("I ") for one in (first, second)):
                yield Reason("opposites", 0.4, 0.98, 0.95)
    if (topic := described(first.text)) and topic == described(second.text):
        yield Reason("description", 0.45, 0.9, 0.7)
    choosing = [not _CHOICE.isdisjoint(one.part.words) for one in (first, second)]
    # A preference for tea leaves room for a liking for coffee, but not for a rival kind of tea.
    on_one_topic = not first.part.topic.keys().isdisjoint(second.part.topic)
    if first.part.has_attitude and second.part.has_attitude:
        if any(choosing) and on_one_topic:
            yield Reason("choice", 0.55, 0.7, 0.1)
        elif all(choosing) and max(len(ours), len(theirs)) <= 2:
            yield Reason("choice", 0.4, 0.9, 0.7)


def _own_words(sentence: Sentence, other: Sentence) -> set[str]:
    """Those that the other lacks in any form, leaving out numbers and their units."""
    theirs = {word[:4] for word in other.part.topic}
    own = sentence.part.topic.keys() - sentence.part.values - _UNITS
    return {word for word in own if word[:4] not in theirs}
